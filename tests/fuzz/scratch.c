#include <stdlib.h>
#include <unistd.h>

#include "tests/fuzz/fuzz.h"
#include "util/files.h"

static char *folder;

static void remove_scratch_folder(void)
{
    remove_tree(folder);
}

const char *scratch_folder(void)
{
    if (folder)
        return folder;
    /* In memory where possible: a disk would take most of the time. */
    folder =
        path_join(access("/dev/shm", W_OK) == 0 ? "/dev/shm" : "/tmp", "vdsobench-fuzz-XXXXXX");
    if (!mkdtemp(folder) || atexit(remove_scratch_folder) != 0)
        abort();
    return folder;
}

const char *put_scratch_file(const char *name, const void *data, size_t size)
{
    static char path[256];
    snprintf(path, sizeof path, "%s/%s", scratch_folder(), name);
    FILE *file = fopen(path, "we");
    if (!file || fwrite(data, 1, size, file) != size || fclose(file) != 0)
        abort();
    return path;
}

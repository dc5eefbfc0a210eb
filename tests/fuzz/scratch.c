#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "tests/fuzz/fuzz.h"
#include "util/folder.h"

static char *folder;

static void remove_scratch_folder(void)
{
    folder_remove(folder);
}

const char *scratch_folder(void)
{
    if (folder)
        return folder;
    /* In memory where possible: a disk would take most of the time. */
    folder = g_build_filename(access("/dev/shm", W_OK) == 0 ? "/dev/shm" : "/tmp",
                              "vdsobench-fuzz-XXXXXX", NULL);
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

#include "harness/workers.h"

#include <stdlib.h>
#include <unistd.h>

#include "util/fail.h"
#include "util/files.h"

const char *const worker_names[] = {"native", "static", "musl", "i386", NULL};

static char *find_shipped_worker(const char *name)
{
    if (equal(name, "native"))
        return find_companion("vdsobench-worker");
    char *file = xasprintf("vdsobench-worker-%s", name);
    char *path = find_companion(file);
    if (!path)
        set_failure(false, "the %s worker is not built: `make workers` names what it needs", name);
    free(file);
    return path;
}

char *find_worker(const char *name)
{
    if (name_index(worker_names, name) >= 0)
        return find_shipped_worker(name);
    if (!strchr(name, '/')) {
        char *valid = names_join(worker_names, ", ");
        set_failure(false, "unknown worker '%s'; choose from: %s, or a path with a / in it", name,
                    valid);
        free(valid);
        return NULL;
    }
    if (access(name, X_OK) != 0) {
        set_failure(true, "cannot run the worker %s", name);
        return NULL;
    }
    return xstrdup(name);
}

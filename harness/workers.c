#include "harness/workers.h"

#include <stdlib.h>
#include <unistd.h>

#include "util/companion.h"
#include "util/fail.h"
#include "util/text.h"

const char *const worker_names[] = {"native", "static", "musl", "i386", NULL};

static char *find_shipped_worker(const char *name)
{
    if (g_str_equal(name, "native"))
        return companion_find("vdsobench-worker");
    char *file = g_strdup_printf("vdsobench-worker-%s", name);
    char *path = companion_find(file);
    if (!path)
        fail_set(false, "the %s worker is not built: `make workers` names what it needs", name);
    free(file);
    return path;
}

char *find_worker(const char *name)
{
    if (text_index(worker_names, name) >= 0)
        return find_shipped_worker(name);
    if (!strchr(name, '/')) {
        char *valid = text_join(worker_names, ", ");
        fail_set(false, "unknown worker '%s'; choose from: %s, or a path with a / in it", name,
                 valid);
        free(valid);
        return NULL;
    }
    if (access(name, X_OK) != 0) {
        fail_set(true, "cannot run the worker %s", name);
        return NULL;
    }
    return g_strdup(name);
}

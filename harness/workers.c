#include "harness/workers.h"

#include <unistd.h>

#include "util/companion.h"
#include "util/fail.h"
#include "util/text.h"

const char *const worker_names[] = {"native", "static", "musl", "i386", NULL};

static bool is_native(const char *name)
{
    return g_str_equal(name, worker_names[0]);
}

char *worker_file_name(const char *name)
{
    return g_strjoin("-", "vdsobench-worker", is_native(name) ? NULL : name, NULL);
}

char *worker_find(const char *name)
{
    if (text_index(worker_names, name) >= 0) {
        g_autofree char *file = worker_file_name(name);
        char *path = companion_find(file);
        if (!path && !is_native(name))
            fail_set(false, "the %s worker is not built: `make workers` names what it needs", name);
        return path;
    }
    g_autofree char *valid = text_join(worker_names, ", ");
    if (!strchr(name, '/'))
        fail_set(false, "unknown worker '%s'; choose from: %s, or a path with a / in it", name,
                 valid);
    else if (access(name, X_OK) != 0)
        fail_set(true, "cannot run the worker %s", name);
    else
        return g_strdup(name);
    return NULL;
}

char *worker_find_fallback(const char *name)
{
    return is_native(name) ? worker_find("static") : NULL;
}

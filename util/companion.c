#include "util/companion.h"

#include <stdlib.h>

#include "util/fail.h"

char *companion_own_path(void)
{
    char *path = realpath("/proc/self/exe", NULL);
    if (!path)
        fail_set(true, "cannot find this program through /proc/self/exe");
    return path;
}

char *companion_find(const char *name)
{
    static const char *const places[] = {".", "../libexec/vdsobench"};
    g_autofree char *program = companion_own_path();
    if (!program)
        return NULL;
    g_autofree char *folder = g_path_get_dirname(program);
    for (size_t i = 0; i < G_N_ELEMENTS(places); i++) {
        g_autofree char *candidate = g_build_filename(folder, places[i], name, NULL);
        char *found = realpath(candidate, NULL);
        if (found)
            return found;
    }
    fail_set(false, "cannot find %s beside vdsobench or in ../libexec/vdsobench", name);
    return NULL;
}

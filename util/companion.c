#include "util/companion.h"

#include "util/fail.h"
#include "util/text.h"

const char *companion_own_path(void)
{
    g_autofree char *path = realpath("/proc/self/exe", NULL);
    if (!path)
        fail_set(true, "cannot find this program through /proc/self/exe");
    return text_intern(path);
}

char *companion_find(const char *name)
{
    const char *program = companion_own_path();
    if (!program)
        return NULL;
    g_autofree char *folder = g_path_get_dirname(program);
    char *found = realpath(text_of("%s/%s", folder, name), NULL)
                      ?: realpath(text_of("%s/../libexec/vdsobench/%s", folder, name), NULL);
    if (!found)
        fail_set(false, "cannot find %s beside vdsobench or in ../libexec/vdsobench", name);
    return found;
}

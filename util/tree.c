#include "util/tree.h"

#include <dirent.h>
#include <errno.h>
#include <ftw.h>
#include <stdio.h>

#include "util/fail.h"

enum { OPEN_FOLDER_LIMIT = 16 };

/* Not GDir, which cannot tell a read error from the end of the folder. */
bool tree_list(const char *path, bool hidden_too, struct strings *names)
{
    DIR *folder = opendir(path);
    if (!folder)
        return fail_errno("cannot open the folder %s", path);
    for (const struct dirent *entry; errno = 0, entry = readdir(folder);) {
        const char *name = entry->d_name;
        if (name[0] != '.' || (hidden_too && !g_str_equal(name, ".") && !g_str_equal(name, "..")))
            strings_add(names, name);
    }
    const bool listed = errno == 0 || fail_errno("cannot list %s", path);
    closedir(folder);
    strings_sort(names);
    return listed;
}

static int remove_entry(const char *path, const struct stat *status, int kind, struct FTW *where)
{
    (void)status, (void)kind, (void)where;
    return remove(path);
}

bool tree_remove(const char *path)
{
    return nftw(path, remove_entry, OPEN_FOLDER_LIMIT, FTW_DEPTH | FTW_PHYS) == 0 ||
           errno == ENOENT;
}

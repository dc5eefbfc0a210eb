#include "util/folder.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <ftw.h>
#include <libgen.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

#include "util/fail.h"
#include "util/memory.h"
#include "util/notify.h"

enum { OPEN_FOLDER_LIMIT = 16 };

bool folder_exists(const char *path)
{
    return g_file_test(path, G_FILE_TEST_IS_DIR);
}

/* Not GDir, which cannot tell a read error from the end of the folder. */
static bool list_entries(const char *path, bool hidden_too, struct strings *names)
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

bool folder_list(const char *path, struct strings *names)
{
    return list_entries(path, false, names);
}

bool folder_make(const char *path)
{
    return (g_mkdir_with_parents(path, 0777) == 0 && folder_exists(path)) ||
           fail_errno("cannot create the folder %s", path);
}

static int remove_entry(const char *path, const struct stat *status, int kind, struct FTW *where)
{
    (void)status, (void)kind, (void)where;
    return remove(path);
}

static bool remove_tree(const char *path)
{
    return nftw(path, remove_entry, OPEN_FOLDER_LIMIT, FTW_DEPTH | FTW_PHYS) == 0;
}

bool folder_remove(const char *path)
{
    return remove_tree(path) || errno == ENOENT || fail_errno("cannot remove %s", path);
}

static bool is_new_or_empty(const char *path)
{
    struct stat status;
    if (lstat(path, &status) != 0)
        return errno == ENOENT || fail_errno("cannot use %s", path);
    g_auto(auto_strings) names = {0};
    return list_entries(path, true, &names) &&
           (!names.count || fail("%s is not empty: name a new or empty folder", path));
}

/* rename() cannot replace a mount point, and would leave a shell in a deleted folder. */
static bool is_replaceable(const char *path, const char *parent)
{
    struct stat target, above, current;
    if (stat(path, &target) != 0 || stat(parent, &above) != 0)
        return true;
    if (target.st_dev != above.st_dev)
        return fail("%s is a mount point: name a new folder below it", path);
    if (stat(".", &current) == 0 && current.st_dev == target.st_dev &&
        current.st_ino == target.st_ino)
        return fail("%s is the current folder: name a new folder below it", path);
    return true;
}

bool folder_write(const char *target, folder_filler *fill, void *context)
{
    if (!*target)
        return fail("the output folder's name is empty");
    g_autofree char *real = realpath(target, NULL) ?: g_strdup(target), *copy = g_strdup(real);
    const char *parent = dirname(copy);
    if (!is_new_or_empty(target) || !is_replaceable(target, parent) || !folder_make(parent))
        return false;
    g_autofree char *temporary = g_build_filename(parent, ".vdsobench-partial-XXXXXX", NULL);
    if (!g_mkdtemp_full(temporary, 0777))
        return fail_errno("cannot create a folder in %s", parent);
    if (fill && fill(temporary, context))
        return rename(temporary, real) == 0 ||
               fail_errno("the files are in %s, which cannot become %s", temporary, real);
    if (!remove_tree(temporary))
        notify("cannot remove %s: %s", temporary, strerror(errno));
    return !fill;
}

FILE *folder_scratch_beside(const char *target)
{
    g_autofree char *real = realpath(target, NULL) ?: g_strdup(target);
    const char *parent = dirname(real);
    g_autofree char *path = g_build_filename(parent, ".vdsobench-partial-XXXXXX", NULL);
    const int descriptor = mkostemp(path, O_CLOEXEC);
    if (descriptor >= 0 && unlink(path) == 0)
        return memory_require(fdopen(descriptor, "w+"));
    fail_set(true, "cannot create a file in %s", parent);
    return NULL;
}

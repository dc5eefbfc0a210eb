#include "util/files.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <ftw.h>
#include <libgen.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include "util/fail.h"

enum { SETTING_LIMIT = 16 << 20, OPEN_FOLDER_LIMIT = 16 };

char *path_join(const char *folder, const char *name)
{
    return xasprintf("%s%s%s", folder, ends_with(folder, "/") ? "" : "/", name);
}

const char *base_name(const char *path)
{
    const char *slash = strrchr(path, '/');
    return slash ? slash + 1 : path;
}

bool is_folder(const char *path)
{
    struct stat status;
    return stat(path, &status) == 0 && S_ISDIR(status.st_mode);
}

bool is_file(const char *path)
{
    struct stat status;
    return stat(path, &status) == 0 && S_ISREG(status.st_mode);
}

static char *read_stream(FILE *file, const char *path, size_t limit, size_t *size)
{
    char *bytes = NULL;
    *size = 0;
    for (size_t room = 4096; *size <= limit; room *= 2) {
        room = room > limit ? limit + 1 : room;
        bytes = xreallocarray(bytes, room + 1, 1);
        *size += fread(bytes + *size, 1, room - *size, file);
        if (*size < room)
            break;
    }
    bytes[*size] = '\0';
    if (ferror(file))
        set_failure(true, "cannot read %s", path);
    else if (*size > limit)
        set_failure(false, "%s is larger than the limit of %zu bytes", path, limit);
    else
        return bytes;
    free(bytes);
    return NULL;
}

char *read_file(const char *path, size_t limit, size_t *size)
{
    FILE *file = fopen(path, "re");
    if (!file) {
        set_failure(true, "cannot read %s", path);
        return NULL;
    }
    size_t unwanted;
    char *bytes = read_stream(file, path, limit, size ? size : &unwanted);
    fclose(file);
    return bytes;
}

char *read_setting(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    char *path = xvasprintf(format, arguments);
    va_end(arguments);
    char *contents = read_file(path, SETTING_LIMIT, NULL);
    char *setting = xstrdup(contents ? trim(contents) : "");
    free(contents);
    free(path);
    return setting;
}

static bool list_entries(const char *path, bool hidden_too, struct strings *names)
{
    DIR *folder = opendir(path);
    if (!folder)
        return fail_errno("cannot open the folder %s", path);
    for (const struct dirent *entry; errno = 0, entry = readdir(folder);) {
        const char *name = entry->d_name;
        if (name[0] != '.' || (hidden_too && !equal(name, ".") && !equal(name, "..")))
            strings_add(names, name);
    }
    const bool listed = errno == 0 || fail_errno("cannot list %s", path);
    closedir(folder);
    strings_sort(names);
    return listed;
}

bool list_folder(const char *path, struct strings *names)
{
    return list_entries(path, false, names);
}

FILE *create_file(const char *path)
{
    FILE *file = fopen(path, "we");
    if (!file)
        set_failure(true, "cannot create %s", path);
    return file;
}

bool close_file(FILE *file, const char *path)
{
    /* Pipes and terminals cannot be synced, and say so with EINVAL. */
    const bool written =
        (fflush(file) == 0 && !ferror(file) && (fsync(fileno(file)) == 0 || errno == EINVAL)) ||
        fail_errno("cannot write %s", path);
    if (fclose(file) != 0 && written)
        return fail_errno("cannot write %s", path);
    return written;
}

static char *parent_of(const char *path)
{
    char *copy = xstrdup(path);
    char *parent = xstrdup(dirname(copy));
    free(copy);
    return parent;
}

bool make_folders(const char *path)
{
    if (is_folder(path))
        return true;
    char *parent = parent_of(path);
    const bool has_parent = equal(parent, path) || make_folders(parent);
    free(parent);
    if (!has_parent)
        return false;
    return mkdir(path, 0777) == 0 || (errno == EEXIST && is_folder(path)) ||
           fail_errno("cannot create the folder %s", path);
}

static int remove_entry(const char *path, const struct stat *status, int kind, struct FTW *where)
{
    (void)status, (void)kind, (void)where;
    return remove(path);
}

bool remove_tree(const char *path)
{
    return nftw(path, remove_entry, OPEN_FOLDER_LIMIT, FTW_DEPTH | FTW_PHYS) == 0 ||
           errno == ENOENT || fail_errno("cannot remove %s", path);
}

static bool is_new_or_empty(const char *path)
{
    struct stat status;
    if (lstat(path, &status) != 0)
        return errno == ENOENT || fail_errno("cannot use %s", path);
    struct strings names = {0};
    const bool empty = list_entries(path, true, &names) &&
                       (!names.count || fail("%s is not empty: name a new or empty folder", path));
    strings_free(&names);
    return empty;
}

/* A folder cannot be renamed onto a mount point, nor from under the user's shell. */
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

static bool make_temporary(struct staged_folder *staged, const char *parent)
{
    char *temporary = path_join(parent, ".vdsobench-partial-XXXXXX");
    if (!mkdtemp(temporary)) {
        set_failure(true, "cannot create a folder in %s", parent);
        free(temporary);
        return false;
    }
    staged->temporary = temporary;
    const mode_t mask = umask(0);
    umask(mask);
    return chmod(temporary, 0777 & ~mask) == 0 || fail_errno("cannot open up %s", temporary);
}

bool stage_folder(struct staged_folder *staged, const char *target)
{
    *staged = (struct staged_folder){0};
    if (!*target)
        return fail("the output folder's name is empty");
    if (!is_new_or_empty(target))
        return false;
    char *resolved = realpath(target, NULL);
    staged->target = resolved ? resolved : xstrdup(target);
    char *parent = parent_of(staged->target);
    const bool ready =
        is_replaceable(target, parent) && make_folders(parent) && make_temporary(staged, parent);
    free(parent);
    if (!ready)
        discard_folder(staged);
    return ready;
}

bool publish_folder(struct staged_folder *staged)
{
    const bool published = rename(staged->temporary, staged->target) == 0 ||
                           fail_errno("the files are in %s, which cannot become %s",
                                      staged->temporary, staged->target);
    free(staged->temporary);
    free(staged->target);
    *staged = (struct staged_folder){0};
    return published;
}

void discard_folder(struct staged_folder *staged)
{
    if (staged->temporary &&
        nftw(staged->temporary, remove_entry, OPEN_FOLDER_LIMIT, FTW_DEPTH | FTW_PHYS) != 0)
        notify("cannot remove %s: %s", staged->temporary, strerror(errno));
    free(staged->temporary);
    free(staged->target);
    *staged = (struct staged_folder){0};
}

char *own_path(void)
{
    char *path = realpath("/proc/self/exe", NULL);
    if (!path)
        set_failure(true, "cannot find this program through /proc/self/exe");
    return path;
}

char *find_companion(const char *name)
{
    static const char *const places[] = {"", "../libexec/vdsobench/"};
    char *program = own_path();
    if (!program)
        return NULL;
    char *folder = parent_of(program);
    char *found = NULL;
    for (size_t i = 0; i < COUNT_OF(places) && !found; i++) {
        char *candidate = xasprintf("%s/%s%s", folder, places[i], name);
        found = realpath(candidate, NULL);
        free(candidate);
    }
    if (!found)
        set_failure(false, "cannot find %s beside vdsobench or in ../libexec/vdsobench", name);
    free(folder);
    free(program);
    return found;
}

int scratch_descriptor(void)
{
    const int fd = memfd_create("vdsobench", MFD_CLOEXEC);
    if (fd < 0)
        set_failure(true, "cannot make a file in memory");
    return fd;
}

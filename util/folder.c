#include "util/folder.h"

#include <errno.h>
#include <fcntl.h>
#include <libgen.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

#include "util/fail.h"
#include "util/file.h"
#include "util/memory.h"
#include "util/notify.h"
#include "util/stage.h"
#include "util/text.h"
#include "util/tree.h"

bool folder_exists(const char *path)
{
    return g_file_test(path, G_FILE_TEST_IS_DIR);
}

bool folder_list(const char *path, struct strings *names)
{
    return tree_list(path, false, names);
}

bool folder_make(const char *path)
{
    return (g_mkdir_with_parents(path, 0777) == 0 && folder_exists(path)) ||
           fail_errno("cannot create the folder %s", path);
}

bool folder_remove(const char *path)
{
    return tree_remove(path) || fail_errno("cannot remove %s", path);
}

const char *folder_free_name(const char *stem)
{
    const char *name = text_intern(stem);
    struct stat status;
    for (int copy = 2; lstat(name, &status) == 0; copy++)
        name = text_of("%s-%d", stem, copy);
    return name;
}

/* Stages do not count. */
static bool is_new_or_empty(const char *path)
{
    struct stat status;
    if (lstat(path, &status) != 0)
        return errno == ENOENT || fail_errno("cannot use %s", path);
    g_auto(auto_strings) names = {0};
    if (!tree_list(path, true, &names))
        return false;
    for (size_t i = 0; i < names.count; i++)
        if (!text_starts_with(names.items[i], STAGE_PREFIX))
            return fail("%s is not empty", path);
    return true;
}

static bool is_writable_folder(const char *path)
{
    return folder_exists(path) && access(path, W_OK | X_OK) == 0;
}

/*
 * Where the files for `target` are staged. A folder that exists is filled from within, so that it
 * stays itself and they inherit its group and default ACL.
 */
static const char *home_of(const char *target)
{
    g_autofree char *copy = g_strdup(target);
    return text_intern(is_writable_folder(target) ? target : dirname(copy));
}

static bool check_target(const char *target)
{
    if (!*target)
        return fail("the output folder's name is empty");
    if (folder_exists(target) && !is_writable_folder(target))
        return fail_errno("cannot write in %s", target);
    if (!is_new_or_empty(target))
        return fail("%s: name a new or empty folder", fail_message());
    const char *home = home_of(target);
    g_auto(auto_stage) stage = {0};
    return folder_make(home) && stage_open(&stage, home, NULL);
}

/* The second stage is only a lock: of two commands, one must find the folder taken. */
static bool move_into(const struct stage *stage, const char *target)
{
    g_auto(auto_stage) turn = {0};
    g_auto(auto_strings) names = {0};
    bool moved = stage_open(&turn, target, "turn") && is_new_or_empty(target) &&
                 folder_list(stage->files, &names);
    for (size_t i = 0; moved && i < names.count; i++)
        moved = stage_move(stage, names.items[i], target);
    return moved;
}

static bool publish(const struct stage *stage, const char *target)
{
    if (folder_exists(target))
        return move_into(stage, target);
    return rename(stage->files, target) == 0 || fail_errno("cannot create %s", target);
}

/* Renames the files to a free name, no more open than `target`. Gives the name, or NULL. */
static const char *set_aside(const struct stage *stage, const char *stem, const char *target)
{
    if (is_writable_folder(target) && !file_copy_access(target, stage->files))
        notify("%s", fail_message());
    for (;;) {
        const char *name = folder_free_name(stem);
        if (rename(stage->files, name) == 0)
            return name;
        if (errno != ENOTEMPTY && errno != EEXIST)
            return NULL;
    }
}

/* A name that a suffix can follow: neither "." nor one that ends in a slash. */
static const char *stem_of(const char *target)
{
    g_autofree char *real = g_str_has_suffix(target, "/") || g_str_has_suffix(target, ".")
                                ? realpath(target, NULL)
                                : NULL;
    return text_intern(real ?: target);
}

static const char *write_staged(const char *target, bool may_number, folder_filler *fill,
                                void *context)
{
    const char *home = home_of(target);
    g_auto(auto_stage) stage = {0};
    if (!folder_make(home) || !stage_open(&stage, home, NULL) || !fill(stage.files, context))
        return NULL;
    if (publish(&stage, target))
        return target;
    g_autofree char *cause = g_strdup(fail_message());
    const char *beside = may_number ? set_aside(&stage, stem_of(target), target) : NULL;
    const char *kept = beside ?: set_aside(&stage, text_of("%s/.vdsobench-kept", home), target);
    if (kept)
        fail_set(false, "%s; the files are in %s", cause, kept);
    else
        fail_set(true, "%s; the files cannot be kept either", cause);
    return beside;
}

bool folder_write(const char *target, folder_filler *fill, void *context)
{
    return fill ? write_staged(target, false, fill, context) != NULL : check_target(target);
}

const char *folder_write_or_number(const char *target, folder_filler *fill, void *context)
{
    return write_staged(target, true, fill, context);
}

/* Not mkostemp(), which reads the clock by the vDSO, and so dies where PR_SET_TSC forbids that. */
FILE *folder_scratch_beside(const char *target)
{
    const char *home = home_of(target);
    g_autofree char *path =
        g_strdup_printf("%s/" STAGE_PREFIX "%08x%08x", home, g_random_int(), g_random_int());
    const int descriptor = open(path, O_RDWR | O_CREAT | O_EXCL | O_CLOEXEC, 0600);
    if (descriptor >= 0 && unlink(path) == 0)
        return memory_require(fdopen(descriptor, "w+"));
    fail_set(true, "cannot create a file in %s", home);
    return NULL;
}

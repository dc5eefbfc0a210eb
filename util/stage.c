#include "util/stage.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include "util/fail.h"
#include "util/file.h"
#include "util/interrupt.h"
#include "util/notify.h"
#include "util/text.h"
#include "util/tree.h"

/* Whoever held the lock before may have removed the folder, and another made it anew. */
static bool is_still_at(int lock, const char *path)
{
    struct stat held, named;
    if (fstat(lock, &held) != 0 || lstat(path, &named) != 0)
        return false;
    errno = ENOENT;
    return held.st_dev == named.st_dev && held.st_ino == named.st_ino;
}

static bool await_lock(int lock, const char *path)
{
    notify("waiting for the vdsobench that holds %s", path);
    return !interrupt_came() && flock(lock, LOCK_EX) == 0;
}

/* The locked descriptor, or -1 with errno, which is ENOENT if the stage has gone. */
static int lock_stage(const char *path, bool wait)
{
    const int lock = open(path, O_RDONLY | O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC);
    if (lock < 0)
        return -1;
    if ((flock(lock, LOCK_EX | LOCK_NB) == 0 || (wait && await_lock(lock, path))) &&
        is_still_at(lock, path))
        return lock;
    close(lock);
    return -1;
}

/* Only the kernel that ran a command knows its lock, and a folder may be shared among hosts. */
static const char *prefix_of_this_boot(void)
{
    g_autofree char *boot = file_read_setting("/proc/sys/kernel/random/boot_id");
    return text_of(STAGE_PREFIX "%08x-", g_str_hash(boot));
}

static void clear_leftovers(const char *folder, const char *prefix)
{
    g_autoptr(GDir) entries = g_dir_open(folder, 0, NULL);
    for (const char *name; entries && (name = g_dir_read_name(entries));) {
        g_autofree char *path = g_build_filename(folder, name, NULL);
        const int lock = text_starts_with(name, prefix) ? lock_stage(path, false) : -1;
        if (lock >= 0) {
            tree_remove(path);
            close(lock);
        }
    }
}

/* Gives the lock, or -1. A stage that can be locked but is another's was left behind. */
static int make_stage(const char *folder, const char *path)
{
    for (;;) {
        const bool is_new = mkdir(path, 0700) == 0;
        if (!is_new && errno != EEXIST) {
            fail_set(true, "cannot create a folder in %s", folder);
            return -1;
        }
        const int lock = lock_stage(path, true);
        if (lock >= 0 && is_new)
            return lock;
        const bool is_gone = lock < 0 ? errno == ENOENT : tree_remove(path);
        if (lock >= 0)
            close(lock);
        if (!is_gone) {
            fail_set(true,
                     is_new ? "cannot lock %s"
                            : "%s is in the way; remove it unless vdsobench is running",
                     path);
            return -1;
        }
    }
}

bool stage_open(struct stage *stage, const char *folder, const char *name)
{
    const char *prefix = name ? STAGE_PREFIX : prefix_of_this_boot();
    if (!name)
        clear_leftovers(folder, prefix);
    g_autofree char *path =
        g_strdup_printf("%s/%s%s", folder, prefix, name ?: text_of("%08x", g_random_int()));
    *stage = (struct stage){.deferred = interrupt_defer()};
    if ((stage->lock = make_stage(folder, path)) < 0)
        return false;
    stage->path = g_steal_pointer(&path);
    stage->files = g_build_filename(stage->path, "files", NULL);
    return mkdir(stage->files, 0777) == 0 || fail_errno("cannot create a folder in %s", folder);
}

bool stage_move(const struct stage *stage, const char *name, const char *folder)
{
    g_autofree char *source = g_build_filename(stage->files, name, NULL);
    g_autofree char *target = g_build_filename(folder, name, NULL);
    return (!file_is_regular(target) || file_copy_access(target, source)) &&
           (rename(source, target) == 0 || fail_errno("cannot write %s", target));
}

void stage_close(struct stage *stage)
{
    if (stage->path) {
        if (!tree_remove(stage->path))
            notify("cannot remove %s: %s", stage->path, strerror(errno));
        close(stage->lock);
    }
    g_free(stage->path);
    g_free(stage->files);
    interrupt_resume(stage->deferred);
    *stage = (struct stage){0};
}

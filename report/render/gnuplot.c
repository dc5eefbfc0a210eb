/* Runs gnuplot on a script. */
#include <errno.h>
#include <fcntl.h>
#include <spawn.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

#include "report/plot.h"
#include "util/fail.h"
#include "util/file.h"

/* Hidden, so that they do not pass for part of the report. */
#define SCRIPT ".script"
#define MESSAGES ".messages"

static bool write_script(const char *script, const char *folder)
{
    char *path = g_build_filename(folder, SCRIPT, NULL);
    FILE *out = file_create(path);
    if (out)
        fputs(script, out);
    const bool written = out && file_close(out, path);
    free(path);
    return written;
}

/* Gives an error number. -d skips the user's start-up files, which would change the plots. */
static int start(const char *folder, pid_t *child)
{
    static const char *const argv[] = {"gnuplot", "-d", SCRIPT, NULL};
    posix_spawn_file_actions_t actions;
    int error = posix_spawn_file_actions_init(&actions);
    if (error)
        return error;
    error = posix_spawn_file_actions_addchdir_np(&actions, folder)
                ?: posix_spawn_file_actions_addopen(&actions, 0, "/dev/null", O_RDONLY, 0)
                ?: posix_spawn_file_actions_addopen(&actions, 1, MESSAGES, O_WRONLY | O_CREAT, 0600)
                ?: posix_spawn_file_actions_adddup2(&actions, 1, 2)
                ?: posix_spawnp(child, argv[0], &actions, NULL, (char *const *)argv, environ);
    posix_spawn_file_actions_destroy(&actions);
    return error;
}

static bool fail_with_messages(const char *folder)
{
    char *messages = file_read_setting("%s/" MESSAGES, folder);
    const char *last_line = strrchr(messages, '\n');
    fail_set(false, "gnuplot failed: %s",
             last_line   ? last_line + 1
             : *messages ? messages
                         : "it gave no reason");
    free(messages);
    return false;
}

bool gnuplot_run(const char *script, const char *folder)
{
    if (!write_script(script, folder))
        return false;
    pid_t child = 0;
    errno = start(folder, &child);
    if (errno == ENOENT)
        return fail("plots need gnuplot, which is not installed (Debian and Ubuntu: gnuplot-nox)");
    if (errno)
        return fail_errno("cannot start gnuplot");
    int status;
    while (waitpid(child, &status, 0) < 0)
        if (errno != EINTR)
            return fail_errno("cannot wait for gnuplot");
    return status == 0 || fail_with_messages(folder);
}

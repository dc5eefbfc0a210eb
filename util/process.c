#include "util/process.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include "util/fail.h"
#include "util/interrupt.h"
#include "util/text.h"

enum { CANNOT_START = 127, POLL_US = 20000 };

/* The sources are first copied above all the targets, so that no dup2() overwrites one. */
static bool apply_redirects(const struct redirect *redirects, size_t count)
{
    int copies[PROCESS_MOST_REDIRECTS], above = 0;
    for (size_t i = 0; i < count; i++)
        above = MAX(above, redirects[i].child + 1);
    for (size_t i = 0; i < count; i++) {
        const int source = redirects[i].parent == PROCESS_DEV_NULL
                               ? open("/dev/null", O_RDWR | O_CLOEXEC)
                               : redirects[i].parent;
        if (source < 0 || (copies[i] = fcntl(source, F_DUPFD_CLOEXEC, above)) < 0)
            return false;
    }
    for (size_t i = 0; i < count; i++)
        if (dup2(copies[i], redirects[i].child) < 0)
            return false;
    return true;
}

/*
 * Runs in the parent's memory, so it makes system calls only. Returns errno if it fails. It avoids
 * getppid(), which is among the measured calls that a preloaded library may replace.
 */
static __attribute__((noinline)) int execute(const struct process *process, pid_t parent)
{
    char *const *argv = (char *const *)process->argv;
    char *const *environment = (char *const *)process->environment ?: environ;
    prctl(PR_SET_PDEATHSIG, (long)SIGKILL, 0L, 0L, 0L);
    sigset_t none;
    if (process->unblock_signals && sigemptyset(&none) == 0)
        sigprocmask(SIG_SETMASK, &none, NULL);
    if (kill(parent, 0) == 0 && apply_redirects(process->redirects, process->redirect_count) &&
        (!process->folder || chdir(process->folder) == 0))
        (process->search_path ? execvpe : execve)(argv[0], argv, environment);
    return errno;
}

/* fork() would copy the page tables of a large driver, and posix_spawn() cannot call prctl(). */
bool process_start(const struct process *process, pid_t *pid)
{
    volatile int error = 0;
    const pid_t parent = getpid();
    /* NOLINTBEGIN(clang-analyzer-security.insecureAPI.vfork,clang-analyzer-unix.Vfork) */
    const pid_t child = vfork();
    if (child == 0) {
        error = execute(process, parent);
        _exit(CANNOT_START);
    }
    /* NOLINTEND(clang-analyzer-security.insecureAPI.vfork,clang-analyzer-unix.Vfork) */
    if (error) {
        TEMP_FAILURE_RETRY(waitpid(child, NULL, 0));
        errno = error;
    }
    *pid = child;
    return (child > 0 && !error) || fail_errno("cannot start %s", process->argv[0]);
}

bool process_has_ended(pid_t pid, double seconds)
{
    enum { BRIEF_POLL_US = 5000 };
    for (unsigned polls = 0; polls * BRIEF_POLL_US < seconds * 1e6; polls++) {
        siginfo_t change = {0};
        if (waitid(P_PID, (id_t)pid, &change, WEXITED | WNOHANG | WNOWAIT) != 0 || change.si_pid)
            return true;
        usleep(BRIEF_POLL_US);
    }
    return false;
}

bool process_kill(pid_t pid, const char *name, int *status)
{
    if (kill(pid, SIGKILL) != 0)
        return fail_errno("cannot stop %s", name);
    return TEMP_FAILURE_RETRY(waitpid(pid, status, 0)) == pid ||
           fail_errno("cannot wait for %s", name);
}

/*
 * Without a limit it blocks, so that it does not wake during a measurement. A limit is counted in
 * polls, so that time spent suspended by Ctrl-Z does not count.
 */
bool process_wait(pid_t pid, const char *name, double seconds, int *status)
{
    const bool limited = seconds > 0;
    for (double polls = 0; !interrupt_came() && polls * POLL_US <= seconds * 1e6;) {
        const pid_t ended = waitpid(pid, status, limited ? WNOHANG : 0);
        if (ended == pid)
            return !interrupt_came() || fail("interrupted");
        if (ended < 0 && errno != EINTR)
            return fail_errno("cannot wait for %s", name);
        polls += limited && usleep(POLL_US) == 0;
    }
    if (!process_kill(pid, name, status))
        return false;
    return interrupt_came() ? fail("interrupted")
                            : fail("%s did not end within %g s", name, seconds);
}

bool process_run(const char *const *argv, const char *folder, int output, int errors,
                 double seconds, int *status)
{
    const struct process process = {
        .argv = argv,
        .folder = folder,
        .search_path = true,
        .redirects = {{STDIN_FILENO, PROCESS_DEV_NULL},
                      {STDOUT_FILENO, output},
                      {STDERR_FILENO, errors}},
        .redirect_count = 3,
    };
    pid_t pid;
    return process_start(&process, &pid) && process_wait(pid, argv[0], seconds, status);
}

const char *process_describe(int status)
{
    const int number = WTERMSIG(status);
    return WIFSIGNALED(status) ? text_of("was killed by signal %d (%s)", number, strsignal(number))
                               : text_of("exited with %d", WEXITSTATUS(status));
}

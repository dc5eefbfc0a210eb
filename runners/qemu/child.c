#include "runners/qemu/child.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

#include "harness/progress.h"
#include "util/fail.h"
#include "util/interrupt.h"

enum { CANNOT_START = 127 };

bool memory_file_open(struct memory_file *file)
{
    *file = (struct memory_file){0};
    const int first = memfd_create("vdsobench", 0);
    if (first < 0)
        return fail_errno("cannot create a file in memory");
    /* A closed standard stream must not lend its number. */
    file->descriptor = fcntl(first, F_DUPFD, STDERR_FILENO + 1);
    const bool opened = file->descriptor >= 0 || fail_errno("cannot create a file in memory");
    close(first);
    snprintf(file->path, sizeof file->path, "/proc/self/fd/%d", file->descriptor);
    return opened;
}

void memory_file_close(struct memory_file *file)
{
    if (file->descriptor > STDERR_FILENO)
        close(file->descriptor);
    *file = (struct memory_file){0};
}

/* Returns only on failure, with errno set. */
static void become(const struct strings *words, int output, int errors, pid_t parent)
{
    char **argv = g_malloc0_n(words->count + 1, sizeof *argv);
    memcpy(argv, words->items, words->count * sizeof *argv);
    const int nothing = open("/dev/null", O_RDONLY);
    if (nothing >= 0 && prctl(PR_SET_PDEATHSIG, SIGKILL) == 0 && getppid() == parent &&
        dup2(nothing, STDIN_FILENO) >= 0 && dup2(output, STDOUT_FILENO) >= 0 &&
        dup2(errors, STDERR_FILENO) >= 0)
        execvp(argv[0], argv);
    free(argv);
}

/* Without a limit it blocks, so that init does not wake during a measurement. */
static bool await(pid_t child, const char *name, double seconds, int *status)
{
    const double deadline = monotonic_seconds() + seconds;
    for (;;) {
        const pid_t ended = waitpid(child, status, seconds > 0 ? WNOHANG : 0);
        if (ended == child)
            return !interrupt_came() || fail("interrupted");
        if (ended < 0 && errno != EINTR)
            return fail_errno("cannot wait for %s", name);
        if (interrupt_came() || (seconds > 0 && monotonic_seconds() > deadline))
            break;
        nanosleep(&(struct timespec){.tv_nsec = 20000000}, NULL);
    }
    kill(child, SIGKILL);
    while (waitpid(child, status, 0) < 0 && errno == EINTR)
        continue;
    return interrupt_came() ? fail("interrupted")
                            : fail("%s did not end within %g s", name, seconds);
}

bool run_child(const struct strings *words, const struct memory_file *output,
               const struct memory_file *errors, double seconds, int *status)
{
    const char *name = words->items[0];
    int *cause =
        mmap(NULL, sizeof *cause, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    if (cause == MAP_FAILED)
        return fail_errno("cannot start %s", name);
    const pid_t parent = getpid();
    const pid_t child = fork();
    if (child == 0) {
        become(words, output->descriptor, errors->descriptor, parent);
        *cause = errno;
        _exit(CANNOT_START);
    }
    const bool ended = (child > 0 || fail_errno("cannot start %s", name)) &&
                       await(child, name, seconds, status) &&
                       (!*cause || fail("cannot start %s: %s", name, strerror(*cause)));
    munmap(cause, sizeof *cause);
    return ended;
}

const char *describe_status(int status)
{
    static char text[96];
    if (WIFSIGNALED(status))
        snprintf(text, sizeof text, "was killed by signal %d (%s)", WTERMSIG(status),
                 strsignal(WTERMSIG(status)));
    else
        snprintf(text, sizeof text, "exited with %d", WEXITSTATUS(status));
    return text;
}

/* Runs a check in a child, so that a crash, a hang or a seccomp filter costs that check alone. */
#include <errno.h>
#include <signal.h>
#include <stdarg.h>
#include <stdatomic.h>
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/time.h>
#include <sys/wait.h>
#include <unistd.h>

#include "workloads/verify/checks.h"
#include "workloads/verify/invoke.h"

/* A hang is judged by progress, in short waits, so that a slow or a paused guest is not one. */
enum { WAITS_PER_SECOND = 4, HANG_SECONDS = 5 };

static struct {
    struct outcome outcome;
    atomic_uint progress;
} * shared;

#define SET_REMARK(format)                                                                         \
    do {                                                                                           \
        va_list arguments;                                                                         \
        va_start(arguments, format);                                                               \
        vsnprintf(shared->outcome.remark, sizeof shared->outcome.remark, format, arguments);       \
        va_end(arguments);                                                                         \
    } while (0)

static _Noreturn void conclude(enum verdict verdict)
{
    shared->outcome.verdict = verdict;
    _exit(0);
}

void failed(const char *format, ...)
{
    SET_REMARK(format);
    conclude(VERDICT_FAIL);
}

void skipped(const char *format, ...)
{
    SET_REMARK(format);
    conclude(VERDICT_SKIP);
}

void remark(const char *format, ...)
{
    SET_REMARK(format);
}

/* Not an atomic addition, whose barrier would hide a counter that is read out of order. */
void show_sign_of_life(void)
{
    if (!shared)
        return;
    const unsigned calls = atomic_load_explicit(&shared->progress, memory_order_relaxed);
    atomic_store_explicit(&shared->progress, calls + 1, memory_order_relaxed);
}

/* The timer is polled: the clocks are under test, and a signal would cut getrandom short. */
static void start_timer(double seconds)
{
    const int64_t us = (int64_t)(seconds * 1e6);
    const struct itimerval timer = {
        .it_value = {(time_t)(us / 1000000), (suseconds_t)(us % 1000000)}};
    if (signal(SIGALRM, SIG_IGN) == SIG_ERR || setitimer(ITIMER_REAL, &timer, NULL) != 0)
        skipped("cannot start a timer: %s", strerror(errno));
}

bool time_remains(void)
{
    struct itimerval timer;
    return getitimer(ITIMER_REAL, &timer) == 0 && timerisset(&timer.it_value);
}

static void *map_shared(size_t size)
{
    void *memory = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    return memory == MAP_FAILED ? NULL : memory;
}

void *shared_memory(size_t size)
{
    void *memory = map_shared(size);
    if (!memory)
        failed("cannot map memory for the check: %s", strerror(errno));
    return memory;
}

/* A core_pattern that is a pipe ignores the size limit, so the child is made undumpable too. */
static pid_t fork_without_traces(void)
{
    const pid_t parent = getpid(), child = fork();
    if (child == 0 && (prctl(PR_SET_PDEATHSIG, SIGKILL) != 0 || prctl(PR_SET_DUMPABLE, 0) != 0 ||
                       setrlimit(RLIMIT_CORE, &(struct rlimit){0}) != 0 || getppid() != parent))
        skipped("cannot keep a child from leaving a core file: %s", strerror(errno));
    return child;
}

int in_child(int (*work)(const void *argument), const void *argument)
{
    const pid_t child = fork_without_traces();
    if (child == 0)
        _exit(work(argument));
    int status;
    if (child < 0 || waitpid(child, &status, 0) != child)
        failed("cannot run a child: %s", strerror(errno));
    if (shared->outcome.verdict != VERDICT_NONE)
        _exit(0);
    if (WIFSIGNALED(status))
        failed("crashed: %s", strsignal(WTERMSIG(status)));
    return WEXITSTATUS(status);
}

static _Noreturn void be_the_check(const struct check *check, struct subject subject,
                                   double seconds)
{
    /* Takes the signal back from a sanitizer, which would turn it into an exit status. */
    signal(SIGSEGV, SIG_DFL);
    subject.call = bound_call(subject.call.of, subject.call.path);
    if (!(check->flags & CHECK_EVEN_ERRORS))
        require_kernel_support(&subject.call);
    if (check->flags & CHECK_TIMED)
        start_timer(seconds);
    check->run(&subject);
    conclude(VERDICT_PASS);
}

/* As waitpid(), but 0 when the child has stopped making progress. */
static pid_t wait_while_it_progresses(pid_t child, const sigset_t *child_signal, int *status)
{
    const struct timespec wait = {.tv_nsec = NS_PER_SECOND / WAITS_PER_SECOND};
    for (unsigned idle_waits = 0; idle_waits < HANG_SECONDS * WAITS_PER_SECOND;) {
        const pid_t ended = waitpid(child, status, WNOHANG);
        if (ended != 0)
            return ended;
        const unsigned progress = shared->progress;
        sigtimedwait(child_signal, NULL, &wait);
        idle_waits = shared->progress == progress ? idle_waits + 1 : 0;
    }
    return 0;
}

static void explain_silent_end(int status)
{
    shared->outcome.verdict = VERDICT_FAIL;
    if (WIFSIGNALED(status))
        remark("crashed: %s", strsignal(WTERMSIG(status)));
    else
        remark("exited with status %d before the check was over", WEXITSTATUS(status));
}

bool run_check(const struct check *check, const struct subject *subject, double seconds,
               struct outcome *outcome)
{
    sigset_t child_signal;
    sigemptyset(&child_signal);
    sigaddset(&child_signal, SIGCHLD);
    if (!shared)
        shared = map_shared(sizeof *shared);
    if (!shared || sigprocmask(SIG_BLOCK, &child_signal, NULL) != 0)
        return false;
    shared->outcome = (struct outcome){0};

    const pid_t child = fork_without_traces();
    if (child == 0)
        be_the_check(check, *subject, seconds);
    int status = 0;
    const pid_t ended = child < 0 ? child : wait_while_it_progresses(child, &child_signal, &status);
    if (ended < 0 || (ended == 0 && (kill(child, SIGKILL) != 0 || waitpid(child, NULL, 0) < 0)))
        return false;
    if (ended == 0) {
        shared->outcome.verdict = VERDICT_HANG;
        remark("hung: no call returned for %d s", HANG_SECONDS);
    } else if (shared->outcome.verdict == VERDICT_NONE) {
        explain_silent_end(status);
    }
    *outcome = shared->outcome;
    return true;
}

/* Runs a check in a child, so that a crash, a hang or a seccomp filter costs that check alone. */
#include "workloads/check/check.h"

#include <errno.h>
#include <sched.h>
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

#include "workloads/counters/access.h"

/* A hang is judged by progress, in short waits, so that a slow or a paused guest is not one. */
enum { WAITS_PER_SECOND = 4, HANG_SECONDS = 5 };

static struct {
    struct check_outcome outcome;
    atomic_uint progress;
} * shared;

void check_end(enum check_status status)
{
    shared->outcome.status = status;
    _exit(0);
}

void check_remark(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(shared->outcome.remark, sizeof shared->outcome.remark, format, arguments);
    va_end(arguments);
}

/* Not an atomic addition, whose barrier would hide a counter that is read out of order. */
void check_note_progress(void)
{
    if (!shared)
        return;
    const unsigned calls = atomic_load_explicit(&shared->progress, memory_order_relaxed);
    atomic_store_explicit(&shared->progress, calls + 1, memory_order_relaxed);
}

/* The timer is polled: the clocks are under test, and a signal would cut getrandom short. */
void check_start_timer(double seconds)
{
    const int64_t us = (int64_t)(seconds * 1e6);
    const struct itimerval timer = {
        .it_value = {(time_t)(us / 1000000), (suseconds_t)(us % 1000000)}};
    if (signal(SIGALRM, SIG_IGN) == SIG_ERR || setitimer(ITIMER_REAL, &timer, NULL) != 0)
        check_skip("cannot start a timer: %s", strerror(errno));
}

bool check_time_remains(void)
{
    struct itimerval timer;
    return getitimer(ITIMER_REAL, &timer) == 0 && timerisset(&timer.it_value);
}

enum { MOST_CPUS = 8192 };
static unsigned allowed_cpus[MOST_CPUS], allowed_count;

unsigned check_require_cpus(unsigned wanted)
{
    cpu_set_t set[MOST_CPUS / CPU_SETSIZE];
    if (sched_getaffinity(0, sizeof set, set) != 0)
        check_skip("cannot list the allowed CPUs: %s", strerror(errno));
    allowed_count = 0;
    for (unsigned cpu = 0; cpu < MOST_CPUS; cpu++)
        if (CPU_ISSET_S(cpu, sizeof set, set))
            allowed_cpus[allowed_count++] = cpu;
    if (allowed_count < wanted)
        check_skip("only one CPU is allowed");
    return allowed_count;
}

unsigned check_cpu_at(unsigned turn)
{
    return allowed_cpus[turn % allowed_count];
}

unsigned check_move_to_cpu(unsigned turn)
{
    const unsigned cpu = check_cpu_at(turn);
    cpu_set_t set[MOST_CPUS / CPU_SETSIZE] = {0};
    CPU_SET_S(cpu, sizeof set, set);
    if (sched_setaffinity(0, sizeof set, set) != 0)
        check_skip("cannot move to CPU %u: %s", cpu, strerror(errno));
    return cpu;
}

static void *map_shared(size_t size)
{
    return mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
}

void *check_shared_memory(size_t size)
{
    void *memory = map_shared(size);
    if (memory == MAP_FAILED)
        check_fail("cannot map memory for the check: %s", strerror(errno));
    return memory;
}

/*
 * As far as a sandbox lets it. A core_pattern that is a pipe ignores the size limit, so the child
 * is made undumpable too.
 */
static pid_t fork_without_core(void)
{
    const pid_t parent = getpid(), child = fork();
    if (child != 0)
        return child;
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    prctl(PR_SET_DUMPABLE, 0);
    setrlimit(RLIMIT_CORE, &(struct rlimit){0});
    if (getppid() != parent)
        check_skip("the worker has ended");
    return child;
}

static enum check_status judge_death(int signal)
{
    if (signal == SIGSYS)
        check_remark("a seccomp filter kills for a system call that this check makes");
    else if (signal == SIGSEGV && access_is_restricted())
        check_remark("crashed: %s; " ACCESS_FORBIDDEN_TEXT, strsignal(signal));
    else
        check_remark("crashed: %s", strsignal(signal));
    return signal == SIGSYS ? CHECK_KILLED : CHECK_FAILED;
}

int check_in_child(int (*work)(const void *argument), const void *argument)
{
    const pid_t child = fork_without_core();
    if (child == 0)
        _exit(work(argument));
    int status;
    if (child < 0 || waitpid(child, &status, 0) != child)
        check_fail("cannot run a child: %s", strerror(errno));
    if (shared->outcome.status != CHECK_UNFINISHED)
        _exit(0);
    if (WIFSIGNALED(status))
        check_end(judge_death(WTERMSIG(status)));
    return WEXITSTATUS(status);
}

void check_restart(const struct check *check, const struct call *call)
{
    execl("/proc/self/exe", "vdsobench-worker", "verify", CHECK_RESTART_WORD, check->name,
          call->of->name, path_names[call->path], NULL);
    check_skip("cannot restart the worker: %s", strerror(errno));
}

/* As waitpid(), but 0 when the child has stopped making progress. */
static pid_t wait_while_it_progresses(pid_t child, const sigset_t *child_signal, int *status)
{
    const struct timespec wait = {.tv_nsec = 1000000000 / WAITS_PER_SECOND};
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

bool check_isolate(void (*body)(const void *argument), const void *argument,
                   struct check_outcome *outcome)
{
    sigset_t child_signal;
    sigemptyset(&child_signal);
    sigaddset(&child_signal, SIGCHLD);
    if (!shared)
        shared = map_shared(sizeof *shared);
    if (shared == MAP_FAILED || sigprocmask(SIG_BLOCK, &child_signal, NULL) != 0)
        return false;
    shared->outcome = (struct check_outcome){0};

    const pid_t child = fork_without_core();
    if (child == 0) {
        /* Takes the signal back from a sanitizer, which would turn it into an exit status. */
        signal(SIGSEGV, SIG_DFL);
        body(argument);
        check_end(CHECK_PASSED);
    }
    int status = 0;
    const pid_t ended = child < 0 ? child : wait_while_it_progresses(child, &child_signal, &status);
    if (ended < 0 || (ended == 0 && (kill(child, SIGKILL) != 0 || waitpid(child, NULL, 0) < 0)))
        return false;
    if (ended == 0) {
        shared->outcome.status = CHECK_HUNG;
        check_remark("hung: no call returned for %d s", HANG_SECONDS);
    } else if (shared->outcome.status == CHECK_UNFINISHED) {
        shared->outcome.status = CHECK_FAILED;
        if (WIFSIGNALED(status))
            shared->outcome.status = judge_death(WTERMSIG(status));
        else
            check_remark("exited with status %d before the check was over", WEXITSTATUS(status));
    }
    *outcome = shared->outcome;
    return true;
}

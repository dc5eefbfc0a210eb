/*
 * A denial can pass for success, or send libc to another call, so no result shows it. Each piece of
 * work is therefore done in a child, under a copy of the profile whose denials trap.
 */
#include "harness/worker/trial.h"

#include <errno.h>
#include <linux/futex.h>
#include <linux/seccomp.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

#include "harness/worker/perf.h"
#include "harness/worker/plugin.h"
#include "harness/worker/rows.h"
#include "harness/worker/signals.h"
#include "harness/worker/threads.h"
#include "harness/worker/timer.h"
#include "harness/worker/working_set.h"

#ifndef SYS_futex
#define SYS_futex SYS_futex_time64
#endif

enum { TRIED_CALLS = 64, MOST_TRIES = 3 };

/* Shared with the child, which may be left no system call to report by. */
static volatile struct wire_trial *found;

/* Whether ENOSYS stands, after which libc turns to an older call, as from clone3 to clone. */
static bool lets_libc_fall_back;

static void leave(void)
{
    syscall(SYS_exit_group, 0);
}

/* If exit_group is denied too, its signal is blocked here, and so ends the child. */
static void on_trap(int number, siginfo_t *info, void *context)
{
    (void)number, (void)context;
    if (found->outcome == TRIAL_UNFINISHED) {
        found->outcome = TRIAL_DENIED;
        found->arch = info->si_arch;
        found->number = (uint32_t)info->si_syscall;
        found->instruction = (uint32_t)info->si_errno;
    }
    leave();
}

static void install(struct sock_filter *code, uint32_t length)
{
    const struct sock_fprog program = {(unsigned short)length, code};
    if (prctl(PR_SET_NO_NEW_PRIVS, 1L, 0L, 0L, 0L) != 0 ||
        prctl(PR_SET_SECCOMP, (long)SECCOMP_MODE_FILTER, &program, 0L, 0L) != 0)
        worker_give_up(REPLY_REFUSED, NO_ROW, "cannot install a seccomp filter: %s",
                       strerror(errno));
}

/* A trap's data, which the handler gets, is the position of the verdict that it stands for. */
static void trap_denials(void)
{
    for (uint32_t i = 0; i < plan.head.filter_length; i++) {
        struct sock_filter *at = &plan.filter[i];
        const uint32_t action = at->k & SECCOMP_RET_ACTION_FULL;
        if (at->code == (BPF_RET | BPF_K) && action != SECCOMP_RET_ALLOW &&
            action != SECCOMP_RET_LOG &&
            !(lets_libc_fall_back && at->k == (SECCOMP_RET_ERRNO | ENOSYS)))
            at->k = SECCOMP_RET_TRAP | i;
    }
    install(plan.filter, plan.head.filter_length);
}

/*
 * libc blocks all signals while it starts a thread, and a trap would then kill without a word. The
 * profile's own trap for this call goes before the false success.
 */
static void trap_denials_unblocked(void)
{
    struct sock_filter code[] = {
        BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offsetof(struct seccomp_data, nr)),
        BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, SYS_rt_sigprocmask, 0, 1),
        BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ERRNO),
        BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ALLOW),
    };
    install(code, sizeof code / sizeof *code);
    trap_denials();
}

/* Runs in the child, where it traps the denials at the point from which they count. */
typedef bool trial_work(const struct wire_row *row);

static void work_as_child(trial_work *work, const struct wire_row *row)
{
    const struct sigaction action = {.sa_sigaction = on_trap, .sa_flags = SA_SIGINFO};
    sigset_t none;
    prctl(PR_SET_PDEATHSIG, (long)SIGKILL, 0L, 0L, 0L);
    if (sigemptyset(&none) == 0 && sigprocmask(SIG_SETMASK, &none, NULL) == 0 &&
        sigaction(SIGSYS, &action, NULL) == 0 && work(row) && found->outcome == TRIAL_UNFINISHED)
        found->outcome = TRIAL_PASSED;
    leave();
}

/* A child that ends with neither outcome may have been killed from outside. */
static bool passes(trial_work *work, const struct wire_row *row, enum trial_purpose purpose)
{
    *found = (struct wire_trial){.purpose = purpose};
    for (int i = 0; i < MOST_TRIES && found->outcome == TRIAL_UNFINISHED; i++) {
        channel_note_progress(row ? row->id : NO_ROW);
        const pid_t child = fork();
        if (child == 0)
            work_as_child(work, row);
        worker_require(child > 0, "start a child");
        while (waitpid(child, NULL, 0) < 0 && errno == EINTR)
            continue;
    }
    return found->outcome == TRIAL_PASSED;
}

/* For work that is not timed. If it fails for an ENOSYS, a second trial names the call. */
static bool passes_somehow(trial_work *work, const struct wire_row *row, enum trial_purpose purpose)
{
    lets_libc_fall_back = true;
    const bool passed = passes(work, row, purpose);
    lets_libc_fall_back = false;
    return passed || (found->outcome == TRIAL_UNFINISHED && passes(work, row, purpose));
}

static void report(uint32_t row)
{
    const struct wire_trial trial = *found;
    channel_reply(REPLY_DATA, row, &trial, sizeof trial);
}

static long wake_nobody(void)
{
    return syscall(SYS_futex, &(int){0}, FUTEX_WAKE_PRIVATE, 1, NULL);
}

/* That folder has two links, and one for each thread. */
static bool has_other_threads(void)
{
    struct stat tasks;
    return stat("/proc/self/task", &tasks) == 0 && tasks.st_nlink > 3;
}

static bool make_calls(const struct wire_row *row)
{
    struct call call;
    if (row_bind(&call, row, worker_map(1, CALL_OUTPUT_SIZE)).text)
        return false;
    const bool has_started_thread = has_other_threads();
    trap_denials();
    for (int i = 0; i < TRIED_CALLS; i++) {
        channel_note_progress(plan.progress->row);
        call_reset(&call);
        call_is_right(&call, call_run(&call, 1));
    }
    /* A join waits on a futex only if the thread is still there, so a trial of it may miss that. */
    if (has_started_thread) {
        found->purpose = TRIAL_SET_UP;
        wake_nobody();
    }
    return true;
}

static bool set_up(const struct wire_row *row)
{
    struct call call;
    void *output = worker_map(1, CALL_OUTPUT_SIZE);
    trap_denials_unblocked();
    if (row_bind(&call, row, output).text)
        return false;
    call_tear_down(&call);
    return true;
}

static bool load_under_profile(const struct wire_row *row)
{
    (void)row;
    install(plan.filter, plan.head.filter_length);
    return plugin_opens();
}

static bool load_under_traps(const struct wire_row *row)
{
    (void)row;
    trap_denials_unblocked();
    return plugin_opens();
}

/* The loader does without some calls, so a denial counts only if the loading fails. */
static bool loads(const struct wire_row *row)
{
    if (!passes(load_under_profile, row, TRIAL_LOADING) &&
        !passes_somehow(load_under_traps, row, TRIAL_LOADING))
        return false;
    plugin_load();
    return true;
}

static void *do_nothing(void *nothing)
{
    return nothing;
}

static bool start_thread(const struct wire_row *row)
{
    pthread_t thread;
    trap_denials_unblocked();
    return pthread_create(&thread, NULL, do_nothing, (void *)row) == 0 &&
           pthread_join(thread, NULL) == 0;
}

/* What a worker calls once its filter is installed, with the arguments that it uses. */
#define NEED(name, expression)                                                                     \
    static bool name(const struct wire_row *row)                                                   \
    {                                                                                              \
        (void)row;                                                                                 \
        trap_denials();                                                                            \
        const __typeof__(expression) result __attribute__((unused)) = (expression);                \
        return true;                                                                               \
    }

NEED(reply, write(REPLY_FD, "", 0))
NEED(map, worker_map(1, 1))
NEED(pin, thread_pin(*plan.cpus))
NEED(find_cpu, syscall(SYS_getcpu, &(unsigned){0}, NULL, NULL))
NEED(read_usage, getrusage(RUSAGE_THREAD, &(struct rusage){0}))
NEED(read_clocks, timer_clock_ns(CLOCK_THREAD_CPUTIME_ID) + timer_read(plan.head.timer))
NEED(map_working_set, (working_set_prepare(), 0))
NEED(look_for_stops, signal_was_stopped())
NEED(wake, wake_nobody())
NEED(count, perf_open(&(struct wire_event){{0xff}}, *plan.cpus, false, &(struct wire_count){0}) +
                read(-1, &(char){0}, 1) + close(-1))

/* The control: an outer filter or an emulator may only pretend to install one. */
static bool deny_all(const struct wire_row *row)
{
    (void)row;
    install(&(struct sock_filter)BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_TRAP), 1);
    syscall(SYS_getpid);
    return true;
}

static void try_needs(void)
{
    static trial_work *const needs[] = {reply,      map,         pin,           find_cpu,
                                        read_usage, read_clocks, look_for_stops};
    for (size_t i = 0; i < sizeof needs / sizeof *needs; i++) {
        passes(needs[i], NULL, TRIAL_WORKER);
        report(NO_ROW);
    }
    if (plan.head.working_set.size) {
        passes(map_working_set, NULL, TRIAL_WORKER);
        report(NO_ROW);
    }
    if (plan.head.thread_count > 1 || plan.head.busy_count) {
        if (passes(wake, NULL, TRIAL_WORKER))
            passes_somehow(start_thread, NULL, TRIAL_WORKER);
        report(NO_ROW);
    }
    passes(count, NULL, TRIAL_COUNTING);
    report(NO_ROW);
}

void trial_job(void)
{
    found = mmap(NULL, sizeof *found, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    worker_require(found != MAP_FAILED, "map memory");
    if (passes(deny_all, NULL, TRIAL_WORKER) || found->outcome != TRIAL_DENIED)
        worker_give_up(REPLY_REFUSED, NO_ROW, "a seccomp filter does not take effect here");
    try_needs();
    const bool is_loaded = !plan.plugin || loads(plan.rows);
    for (uint32_t i = 0; i < plan.head.row_count; i++) {
        const struct wire_row *row = &plan.rows[i];
        if (is_loaded && passes(make_calls, row, TRIAL_CALLS))
            passes_somehow(set_up, row, TRIAL_SET_UP);
        report(row->id);
    }
    channel_note_progress(NO_ROW);
}

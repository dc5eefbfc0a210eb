#include "harness/worker/probe.h"

#include <errno.h>
#include <linux/filter.h>
#include <linux/seccomp.h>
#include <math.h>
#include <signal.h>
#include <stdio.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

#include "harness/worker/device.h"
#include "harness/worker/plugin.h"
#include "harness/worker/rows.h"
#include "harness/worker/signals.h"
#include "harness/worker/surroundings.h"
#include "harness/worker/timer.h"
#include "harness/worker/working_set.h"
#include "workloads/crossing.h"

/* The child exits with this plus an enum probed_entry, which nothing else is likely to give. */
enum { FIRST_STATUS = 40 };

/* A call that stays in user space may still enter the kernel once, to fetch a new key. */
enum { PROBES = 3, WARM_CALLS = 2 };
/* A plug-in's may do so in any rhythm, so each of its probes looks at the next call of a series. */
enum { PLUGIN_PROBES = 8 };

static volatile sig_atomic_t entry_on_trap = PROBED_UNKNOWN;

/* Not _exit(): sanitizers make system calls of their own before a function that cannot return. */
static void leave(enum probed_entry entry)
{
    syscall(SYS_exit_group, FIRST_STATUS + entry);
}

static void on_trap(int number)
{
    (void)number;
    leave(entry_on_trap);
}

static bool trap_system_calls(void)
{
    struct sock_filter filter[] = {
        BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offsetof(struct seccomp_data, nr)),
        BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, SYS_exit_group, 0, 1),
        BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ALLOW),
        BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_TRAP),
    };
    const struct sock_fprog program = {sizeof filter / sizeof filter[0], filter};
    const struct sigaction action = {.sa_handler = on_trap};
    sigset_t none;
    return sigemptyset(&none) == 0 && sigprocmask(SIG_SETMASK, &none, NULL) == 0 &&
           sigaction(SIGSYS, &action, NULL) == 0 &&
           prctl(PR_SET_NO_NEW_PRIVS, 1L, 0L, 0L, 0L) == 0 &&
           prctl(PR_SET_SECCOMP, (long)SECCOMP_MODE_FILTER, &program, 0L, 0L) == 0;
}

/* A fork copies no thread and wipes some memory, so the parent's state is of no use here. */
static enum probed_entry observe(struct call call, uint32_t warm_calls)
{
    if (prctl(PR_SET_PDEATHSIG, (long)SIGKILL, 0L, 0L, 0L) != 0 ||
        (call.of && call_set_up(&call).text))
        return PROBED_UNKNOWN;
    /* A call that fails here may do so before it reaches the kernel. */
    const long result = call_run(&call, warm_calls);
    if (plan.plugin && call.of && result != 0)
        return PROBED_UNKNOWN;
    call_before_batch(&call, 1);
    if (!trap_system_calls())
        return PROBED_UNKNOWN;
    entry_on_trap = PROBED_KERNEL;
    call.loop(&call, 1);
    return PROBED_USER;
}

/*
 * The child cannot tear down, so a partner or a clock's owner is orphaned as it dies, and a
 * container's first process may reap no orphans. So this one adopts it, and finds it by the child's
 * process group.
 */
static bool adopts_partner(const struct call *call)
{
    return call->of &&
           (call->of->traits.flags & TRAIT_NEEDS_PARTNER || call->of->workload->run_owner) &&
           prctl(PR_SET_CHILD_SUBREAPER, 1L, 0L, 0L, 0L) == 0;
}

/* False if the child was stopped or killed from outside, and so has shown nothing. */
static bool observe_in_child(const struct call *call, uint32_t warm_calls, int *status)
{
    const bool adopts = adopts_partner(call);
    const pid_t child = fork();
    if (child == 0 && adopts)
        setpgid(0, 0);
    if (child == 0)
        leave(observe(*call, warm_calls));
    bool stopped = false;
    while (child > 0) {
        const pid_t changed = waitpid(child, status, WUNTRACED);
        if (changed < 0 ? errno != EINTR : !WIFSTOPPED(*status))
            break;
        stopped |= changed > 0 && kill(child, SIGKILL) == 0;
    }
    while (child > 0 && adopts && (waitpid(-child, NULL, 0) > 0 || errno == EINTR))
        continue;
    return !stopped && (!WIFSIGNALED(*status) || signal_is_crash(WTERMSIG(*status)));
}

static enum probed_entry probe_once(const struct call *call, uint32_t warm_calls)
{
    enum { MOST_CHILDREN = 3 };
    int status = 0;
    for (int i = 0; i < MOST_CHILDREN && !observe_in_child(call, warm_calls, &status); i++)
        status = 0;
    const int entry = WIFEXITED(status) ? WEXITSTATUS(status) - FIRST_STATUS : PROBED_UNKNOWN;
    return entry == PROBED_USER || entry == PROBED_KERNEL ? entry : PROBED_UNKNOWN;
}

TIMED_LOOP(control_loop, argument ? syscall(SYS_getpid) : 0)

bool probe_is_possible(void)
{
    static const struct call enters = {.loop = control_loop, .argument = true};
    static const struct call stays = {.loop = control_loop};
    static bool tried, observable;
    if (!tried && !(plan.head.switches & SWITCH_PROFILE))
        observable = probe_once(&enters, WARM_CALLS) == PROBED_KERNEL &&
                     probe_once(&stays, WARM_CALLS) == PROBED_USER;
    tried = true;
    return observable;
}

enum probed_entry probe_entry(const struct call *call)
{
    enum probed_entry entry = probe_is_possible() ? PROBED_KERNEL : PROBED_UNKNOWN;
    for (int i = 0; i < PROBES && entry == PROBED_KERNEL; i++)
        entry = probe_once(call, WARM_CALLS);
    return entry;
}

static enum probed_entry probe_plugin_entry(const struct call *call, uint32_t row)
{
    enum probed_entry entry = probe_is_possible() ? PROBED_USER : PROBED_UNKNOWN;
    for (uint32_t i = 0; i < PLUGIN_PROBES && entry == PROBED_USER; i++) {
        channel_note_progress(row);
        entry = probe_once(call, WARM_CALLS + i);
    }
    return entry;
}

/* The fastest of a few loops, which grow until they take half a batch. */
static double rough_ticks_per_call(const struct call *call, uint32_t row)
{
    enum { SIZING_TRIES = 3, MOST_CALLS = 1 << 24 };
    for (uint32_t count = 1;; count *= 4) {
        uint64_t fastest = UINT64_MAX;
        for (int i = 0; i < SIZING_TRIES; i++) {
            long result;
            channel_note_progress(row);
            const uint64_t ticks = timer_time_loop(plan.head.timer, call, count, &result);
            row_require_right(call, row, result);
            fastest = ticks < fastest ? ticks : fastest;
        }
        if (2 * fastest >= plan.head.batch_ticks || count >= MOST_CALLS)
            return (double)fastest / count;
    }
}

/* A tracer's stops count as sleeps too, but its time is spent on this CPU. */
static bool sleeps_in_each_call(const struct call *call, uint32_t row)
{
    enum { CALLS = 4 };
    struct rusage before, after;
    channel_note_progress(row);
    if (surroundings.tracer_clock || getrusage(RUSAGE_THREAD, &before) != 0)
        return false;
    call_run(call, CALLS);
    return getrusage(RUSAGE_THREAD, &after) == 0 && after.ru_nvcsw - before.ru_nvcsw >= CALLS;
}

static struct obstacle try_call(const struct call *call, uint32_t row, bool sizes,
                                struct wire_probe *found)
{
    const bool is_device = call->of->traits.flags & TRAIT_DEVICE;
    const struct obstacle unfit = is_device ? device_try(call, row) : NO_OBSTACLE;
    if (unfit.text)
        return unfit;
    call_reset(call);
    const long result = call_run(call, 1);
    const struct obstacle error = call_error(call, result);
    if (error.text)
        return error;
    row_require_right(call, row, result);
    if (call->of->workload->resolution_ns && !(plan.head.switches & SWITCH_PROFILE))
        found->resolution_ns = call->of->workload->resolution_ns(call);
    if (call->of->workload->crossing_here)
        found->crossing = call->of->workload->crossing_here();
    if (plan.plugin && !sizes)
        plugin_require_brief(call, row);
    if (plan.plugin && sizes)
        plugin_require_work(call, row, rough_ticks_per_call(call, row));
    if ((plan.plugin || is_device) && sizes)
        found->sleeps = sleeps_in_each_call(call, row);
    if (sizes)
        found->call_ticks = rough_ticks_per_call(call, row) + working_set_ticks();
    return NO_OBSTACLE;
}

/* Leaves the call bound, and without a state. */
static struct obstacle try_row(struct call *call, const struct wire_row *row, void *output,
                               bool sizes, struct wire_probe *found)
{
    struct obstacle obstacle = row_bind(call, row, output);
    if (obstacle.text)
        return obstacle;
    obstacle = try_call(call, row->id, sizes, found);
    call_tear_down(call);
    if (obstacle.text)
        return obstacle;
    const struct crossing_proof proof = crossing_prove(call);
    found->crossings_per_call = proof.per_operation;
    return proof.obstacle;
}

/*
 * A plug-in's static variables pass to the probe's children. So it is sized only after the probe,
 * which then follows the same calls before the timing as after it.
 */
static struct obstacle probe_row(const struct wire_row *row, void *output, struct wire_probe *found)
{
    const bool sizes = plan.head.batch_ticks;
    struct call call;
    const struct obstacle obstacle = try_row(&call, row, output, sizes && !plan.plugin, found);
    if (obstacle.text)
        return obstacle;
    found->entry = plan.plugin ? probe_plugin_entry(&call, row->id) : probe_entry(&call);
    return sizes && plan.plugin ? try_row(&call, row, output, true, found) : NO_OBSTACLE;
}

void probe_job(void)
{
    void *output = worker_map(1, CALL_OUTPUT_SIZE);
    for (uint32_t i = 0; i < plan.head.row_count; i++) {
        const struct wire_row *row = &plan.rows[i];
        struct wire_probe found = {.crossings_per_call = NAN};
        channel_note_progress(row->id);
        const struct obstacle obstacle = probe_row(row, output, &found);
        found.reason_code = obstacle.code;
        if (obstacle.text)
            snprintf(found.obstacle, sizeof found.obstacle, "%s", obstacle.text);
        channel_reply(REPLY_DATA, row->id, &found, sizeof found);
    }
    channel_note_progress(NO_ROW);
}

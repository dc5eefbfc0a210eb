#include "harness/launch.h"

#include <errno.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include "harness/child.h"
#include "harness/culprit.h"
#include "harness/sandbox.h"
#include "harness/worker/signals.h"
#include "util/fail.h"
#include "util/file.h"
#include "util/interrupt.h"
#include "util/process.h"
#include "util/text.h"
#include "workloads/counters/access.h"

/* glibc reads its tunables before main(), so the driver must set this switch. */
static char **environment_without_rseq(void)
{
    g_autofree char *value = g_strdup(g_getenv("GLIBC_TUNABLES"));
    text_add(&value, ":", RSEQ_OFF_TUNABLE);
    return g_environ_setenv(g_get_environ(), "GLIBC_TUNABLES", value, true);
}

/* What the worker prints goes to standard error, so that it never mixes with a table. */
static bool start(struct child *child, int socket)
{
    const struct launch *launch = child->launch;
    const int messages = launch->mute || launch->plugin ? PROCESS_DEV_NULL : STDERR_FILENO;
    /* A write to that pipe can fail, which must not happen to a call that is being measured. */
    const bool heard =
        launch->plugin && (launch->head.job == JOB_LIST || launch->head.job == JOB_PROBE);
    g_auto(GStrv) environment =
        launch->head.switches & SWITCH_NO_RSEQ ? environment_without_rseq() : NULL;
    const struct process process = {
        .argv = (const char *const[]){launch->program, NULL},
        .environment = (const char *const *)environment,
        .redirects = {{PLAN_FD, socket},
                      {REPLY_FD, socket},
                      {PROGRESS_FD, child->progress},
                      {STDOUT_FILENO, messages},
                      {STDERR_FILENO, heard ? launch->plugin->errors : messages}},
        .redirect_count = 5,
    };
    if (process_start(&process, &child->pid))
        return true;
    child_end_with(child, ENDED_AT_FAULT, "it cannot be started: %s", strerror(errno));
    return false;
}

static void end_early(struct child *child, int status, const char *last_line)
{
    if (WIFSIGNALED(status)) {
        child->ending->signal = WTERMSIG(status);
        if (WTERMSIG(status) == SIGSYS && child->launch->head.switches & SWITCH_PROFILE)
            child_end_with(
                child, ENDED_AT_FAULT,
                "the profile killed the worker for a system call that is too rare to name");
        child_end_with(child, signal_is_crash(WTERMSIG(status)) ? ENDED_AT_FAULT : ENDED_KILLED,
                       "the worker died: %s", strsignal(WTERMSIG(status)));
    }
    child_end_with(child, ENDED_AT_FAULT, "the worker exited early, with status %d%s%s",
                   WEXITSTATUS(status), *last_line ? ": " : "", last_line);
}

/* A task that waits in the kernel, in state D, does not die before the wait is over. */
static bool survives_kill(const struct child *child)
{
    const double grace_s = child->launch->device.silent_s > 0 ? 0.3 : 3;
    return kill(child->pid, SIGKILL) == 0 && !process_has_ended(child->pid, grace_s);
}

static bool reap(struct child *child)
{
    struct ending *ending = child->ending;
    if (!child->done && (ending->kind == ENDED_HUNG || interrupt_came()) && survives_kill(child)) {
        ending->lives_on = true;
        g_strlcat(ending->text, text_of("; process %d cannot be killed", (int)child->pid),
                  sizeof ending->text);
        return true;
    }
    int status = 0;
    if (!process_kill(child->pid, "a worker", &status))
        return false;
    if (!child->done)
        end_early(child, status, "");
    return true;
}

/* An ending that the worker did not explain itself may be its plug-in's doing. */
static bool reap_with_plugin(struct child *child)
{
    const enum ending_kind kind = child->ending->kind;
    if (child->done || (kind != ENDED_WELL && kind != ENDED_HUNG) || interrupt_came())
        return reap(child);
    /* A worker whose channel has closed ends by itself, unless its plug-in closed that. */
    const bool lives_on = kind == ENDED_WELL && !process_has_ended(child->pid, 1);
    if (lives_on)
        child_end_with(child, ENDED_AT_FAULT, "the worker lost its channel");
    const bool ok = reap(child);
    struct wire_progress last = child_progress(child);
    last.cut_off |= lives_on;
    culprit_explain(&last, child->ending);
    return ok;
}

static bool is_bound(struct child *child)
{
    const struct launch *launch = child->launch;
    if (!launch->topology || topology_check_binding(launch->topology, child->pid, *launch->cpus))
        return true;
    child_end_with(child, ENDED_DISTURBED, "%s", fail_message());
    return false;
}

static bool run_child(struct child *child)
{
    const struct wire_progress idle = {.row = NO_ROW};
    if (write(child->progress, &idle, sizeof idle) != sizeof idle)
        return fail_errno("cannot make a worker's progress page");
    int sockets[2];
    if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, sockets) != 0)
        return fail_errno("cannot make a Unix socket for a worker");
    child->socket = sockets[0];
    const bool started = start(child, sockets[1]);
    close(sockets[1]);
    if (started && is_bound(child)) {
        child_send_plan(child);
        child_receive_replies(child);
    }
    const bool ok = !started || (child->launch->plugin ? reap_with_plugin : reap)(child);
    close(child->socket);
    return ok;
}

static bool run_directly(struct child *child)
{
    child->progress = file_in_memory();
    if (child->progress < 0)
        return false;
    const bool ok = run_child(child);
    close(child->progress);
    return ok;
}

/* A wrapper that worked the time before may have been disturbed, and is tried once more. */
static void blame_wrapper(struct child *child, const struct relay_outcome *outcome)
{
    const struct wrapper *wrapper = child->launch->wrapper;
    const bool again = wrapper && wrapper->has_worked && !outcome->is_meant;
    *child->ending =
        (struct ending){.kind = again ? ENDED_DISTURBED : ENDED_REFUSING, .row = NO_ROW};
    if (WIFSIGNALED(outcome->status))
        child->ending->signal = WTERMSIG(outcome->status);
    g_strlcpy(child->ending->text, outcome->trouble, sizeof child->ending->text);
}

static struct relay_outcome work_through(struct child *child, struct relay *relay)
{
    const struct launch *launch = child->launch;
    child->relay = relay;
    child->socket = relay->socket;
    child->progress = relay->progress;
    struct wire_order order = {.stay = relay_should_stay(relay),
                               .no_rseq = launch->head.switches & SWITCH_NO_RSEQ};
    g_strlcpy(order.preload, launch->preload ?: "", sizeof order.preload);
    if (child_send(child, &order, sizeof order))
        child_send_plan(child);
    child_receive_replies(child);
    const struct relay_outcome outcome = relay_finish(relay, child->done);
    if (!child->done)
        end_early(child, outcome.status, outcome.last_line);
    child->ending->set_up_s = outcome.set_up_s;
    relay_release(g_steal_pointer(&child->relay));
    return outcome;
}

static bool run_relayed(struct child *child)
{
    const struct launch *launch = child->launch;
    const struct relay_request request = {
        launch->wrapper, launch->program, launch->topology, *launch->cpus,
        .several_cpus = launch->head.thread_count + launch->head.busy_count > 1};
    struct relay_outcome outcome;
    struct relay *relay = relay_open(&request, &outcome);
    if (relay)
        outcome = work_through(child, relay);
    else if (!outcome.trouble)
        return false;
    if (outcome.trouble)
        blame_wrapper(child, &outcome);
    if (launch->wrapper)
        launch->wrapper->has_worked = !outcome.trouble;
    return true;
}

/* Neither SIGSYS nor what libc makes of a denied call says which call it was. */
static void name_denied_calls(struct ending *ending)
{
    const unsigned uses = USE_PROGRAMS | (ending->row == NO_ROW ? USE_STARTING : USE_CASES);
    const char *denial = NULL;
    if (ending->signal == SIGSYS)
        denial = sandbox_denial(uses, BY_KILLING);
    else if (ending->kind == ENDED_AT_FAULT)
        denial = sandbox_denial(uses & USE_CASES, BY_ERROR);
    if (denial)
        g_strlcat(ending->text, text_of("; %s", denial), sizeof ending->text);
}

/* glibc's loader reads the counter, before the worker can say anything. */
static void name_forbidden_counter(struct ending *ending)
{
    if (ending->signal == SIGSEGV && ending->row == NO_ROW && access_is_restricted())
        g_strlcat(ending->text, "; " ACCESS_FORBIDDEN_TEXT, sizeof ending->text);
}

/* The driver sleeps on the worker's own CPU, so it never runs on that core's sibling meanwhile. */
bool launch_worker(const struct launch *launch, struct ending *ending)
{
    *ending = (struct ending){.row = NO_ROW};
    if (launch->topology && !topology_bind(launch->topology, (int)*launch->cpus))
        return false;
    struct child child = {.launch = launch, .ending = ending};
    const bool ok = launch->wrapper || launch->preload ? run_relayed(&child) : run_directly(&child);
    child_deliver_replies(&child);
    name_denied_calls(ending);
    name_forbidden_counter(ending);
    return interrupt_came() ? fail("interrupted") : ok;
}

bool launch_ended_well(const char *program, const struct ending *ending)
{
    return ending->kind == ENDED_WELL ||
           fail("cannot use the worker %s: %s", program, ending->text);
}

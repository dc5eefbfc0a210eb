#include "harness/launch.h"

#include <errno.h>
#include <poll.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include "harness/culprit.h"
#include "harness/relay.h"
#include "harness/sandbox.h"
#include "harness/worker/signals.h"
#include "util/fail.h"
#include "util/file.h"
#include "util/interrupt.h"
#include "util/memory.h"
#include "util/process.h"
#include "util/text.h"

/* The timeout is counted in polls, so that time spent suspended by Ctrl-Z does not count. */
enum { POLL_MS = 100, LARGEST_REPLY = 64 << 20 };

struct kept_reply {
    struct wire_reply head;
    char *payload;
};

struct child {
    const struct launch *launch;
    struct ending *ending;
    pid_t pid;           /* of a worker that was started directly, */
    struct relay *relay; /* or else the way to it */
    int socket, progress;
    bool done;
    struct kept_reply *replies;
    size_t reply_count;
    uint32_t streamed; /* replies that were received at once */
};

/* A wrapper may keep the progress page from the worker. */
static bool is_unseen(const struct child *child)
{
    return child->relay && !child->relay->greeting.has_progress;
}

/* Without the progress page: the row whose reply is due, or the only one. */
static uint32_t likely_row(const struct child *child)
{
    const struct launch *launch = child->launch;
    if (launch->streams)
        return child->streamed < launch->head.row_count ? launch->rows[child->streamed].id : NO_ROW;
    return launch->head.row_count == 1 ? launch->rows->id : NO_ROW;
}

static struct wire_progress progress_of(const struct child *child)
{
    if (is_unseen(child))
        return (struct wire_progress){.row = likely_row(child)};
    struct wire_progress now;
    const bool known = pread(child->progress, &now, sizeof now, 0) == sizeof now;
    return known ? now : (struct wire_progress){.row = NO_ROW};
}

/* Keeps the first cause, since later ones are its effects. */
static G_GNUC_PRINTF(3, 4) void end_with(struct child *child, enum ending_kind kind,
                                         const char *format, ...)
{
    if (child->ending->kind != ENDED_WELL)
        return;
    child->ending->kind = kind;
    child->ending->row = progress_of(child).row;
    g_autofree char *text = TEXT_OF_ARGUMENTS(format);
    g_strlcpy(child->ending->text, text, sizeof child->ending->text);
}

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
    end_with(child, ENDED_AT_FAULT, "it cannot be started: %s", strerror(errno));
    return false;
}

static bool is_stopped(const struct child *child)
{
    siginfo_t change = {0};
    return !child->relay && waitid(P_PID, (id_t)child->pid, &change, WSTOPPED | WNOHANG) == 0 &&
           change.si_pid;
}

/* Where no progress can be seen, the limit is for all the rows until the next reply. */
static double timeout_of(const struct child *child)
{
    enum { MOST_UNSEEN_ROWS = 10 };
    const struct launch *launch = child->launch;
    const bool for_all = is_unseen(child) && !launch->streams;
    return launch->timeout_s * (for_all ? CLAMP(launch->head.row_count, 1, MOST_UNSEEN_ROWS) : 1);
}

/* False once the worker is stopped or has gone too long without progress, or on Ctrl-C. */
static bool await(struct child *child, short event)
{
    uint32_t steps = progress_of(child).steps;
    for (unsigned polls = 0; polls * POLL_MS < timeout_of(child) * 1000;) {
        /* What a wrapper leaves behind can hold the channel open. */
        const bool is_over = child->relay && !relay_tend(child->relay);
        struct pollfd ready = {child->socket, event, 0};
        const int count = interrupt_came() ? 0 : poll(&ready, 1, POLL_MS);
        if (interrupt_came() || (count < 0 && errno != EINTR))
            return false;
        if (count > 0 || is_over)
            return count > 0;
        if (is_stopped(child)) {
            end_with(child, ENDED_DISTURBED, "the worker was stopped");
            return false;
        }
        const uint32_t before = steps;
        steps = progress_of(child).steps;
        polls = steps == before ? polls + 1 : 0;
    }
    end_with(child, ENDED_HUNG, "the worker hung for %.0f s", timeout_of(child));
    return false;
}

static bool transfer(struct child *child, short direction, void *buffer, size_t size)
{
    for (size_t done = 0; done < size;) {
        char *rest = (char *)buffer + done;
        const ssize_t moved =
            direction == POLLIN
                ? recv(child->socket, rest, size - done, MSG_DONTWAIT)
                : send(child->socket, rest, size - done, MSG_DONTWAIT | MSG_NOSIGNAL);
        if (moved > 0)
            done += (size_t)moved;
        else if (moved == 0 || errno != EAGAIN || !await(child, direction))
            return false;
    }
    return true;
}

static void send_plan(struct child *child)
{
    const struct launch *launch = child->launch;
    struct wire_plan head = launch->head;
    head.magic = PROTOCOL_MAGIC;
    head.version = PROTOCOL_VERSION;
    head.pinned = launch->topology != NULL;
    const char *plugin = launch->plugin ? launch->plugin->path : NULL;
    uint32_t plugin_size = plugin ? (uint32_t)strlen(plugin) + 1 : 0;
    const struct iovec parts[] = {
        {&head, sizeof head},
        {launch->rows, head.row_count * sizeof *launch->rows},
        {(void *)launch->cpus, head.thread_count * sizeof *launch->cpus},
        {(void *)launch->busy_cpus, head.busy_count * sizeof *launch->busy_cpus},
        {(void *)launch->filter, head.filter_length * sizeof *launch->filter},
        {(void *)launch->events, head.event_count * sizeof *launch->events},
        {&plugin_size, sizeof plugin_size},
        {(void *)plugin, plugin_size},
    };
    /* A worker that stops reading has left a reply or an exit status that says why. */
    for (size_t i = 0; i < G_N_ELEMENTS(parts); i++)
        if (!transfer(child, POLLOUT, parts[i].iov_base, parts[i].iov_len))
            return;
}

static bool take_data(const struct launch *launch, const struct wire_reply *reply,
                      const void *items)
{
    static const size_t item_sizes[JOB_LIMIT] = {[JOB_DESCRIBE] = sizeof(struct wire_description),
                                                 [JOB_PROBE] = sizeof(struct wire_probe),
                                                 [JOB_TIME] = sizeof(struct wire_batch),
                                                 [JOB_COUNT] = sizeof(struct wire_count),
                                                 [JOB_LATENCY] = sizeof(uint32_t),
                                                 [JOB_LIST] = sizeof(struct wire_case),
                                                 [JOB_MULTIPLY] = sizeof(double),
                                                 [JOB_TRIAL] = sizeof(struct wire_trial),
                                                 [JOB_EXAMINE] = sizeof(struct wire_examination)};
    const enum job job = launch->head.job;
    const size_t count = job == JOB_TIME || job == JOB_LATENCY ? reply->size / item_sizes[job] : 1;
    return reply->kind == REPLY_DATA && reply->size == count * item_sizes[job] &&
           launch->receive(launch->context, &(struct reply){reply->row, items, count});
}

static void deliver(struct child *child, const struct wire_reply *reply, const char *payload)
{
    if (!take_data(child->launch, reply, payload))
        end_with(child, ENDED_IN_NONSENSE, "the worker sent a reply that makes no sense");
}

/* Takes `payload` over if the reply has to wait for the worker's end. */
static void take_reply(struct child *child, const struct wire_reply *reply, char **payload)
{
    static const enum ending_kind endings[] = {[REPLY_REFUSED] = ENDED_REFUSING,
                                               [REPLY_FAULT] = ENDED_AT_FAULT,
                                               [REPLY_DISTURBED] = ENDED_DISTURBED};
    if (reply->kind == REPLY_DONE) {
        child->done = true;
    } else if (reply->kind < G_N_ELEMENTS(endings) && endings[reply->kind] != ENDED_WELL) {
        end_with(child, endings[reply->kind], "%s", *payload);
        child->ending->row = reply->row;
    } else if (reply->kind != REPLY_DATA || child->launch->streams) {
        deliver(child, reply, *payload);
        child->streamed++;
    } else {
        *APPEND(child->replies, child->reply_count) =
            (struct kept_reply){*reply, g_steal_pointer(payload)};
    }
}

static void receive_replies(struct child *child)
{
    struct wire_reply reply;
    while (!child->done && child->ending->kind == ENDED_WELL &&
           transfer(child, POLLIN, &reply, sizeof reply)) {
        if (reply.magic != PROTOCOL_MAGIC || reply.size > LARGEST_REPLY) {
            end_with(child, ENDED_IN_NONSENSE, "%s",
                     child->launch->wrapper
                         ? "the wrapper wrote into the worker's channel, which is standard output"
                         : "it does not speak the worker's protocol");
            return;
        }
        g_autofree char *payload = g_malloc0((size_t)reply.size + 1);
        if (transfer(child, POLLIN, payload, reply.size))
            take_reply(child, &reply, &payload);
    }
}

static void end_early(struct child *child, int status, const char *last_line)
{
    if (WIFSIGNALED(status)) {
        child->ending->signal = WTERMSIG(status);
        end_with(child, signal_is_crash(WTERMSIG(status)) ? ENDED_AT_FAULT : ENDED_KILLED,
                 "the worker died: %s", strsignal(WTERMSIG(status)));
    }
    end_with(child, ENDED_AT_FAULT, "the worker exited early, with status %d%s%s",
             WEXITSTATUS(status), *last_line ? ": " : "", last_line);
}

static bool reap(struct child *child)
{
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
    const bool lives_on = kind == ENDED_WELL && !culprit_has_ended(child->pid);
    if (lives_on)
        end_with(child, ENDED_AT_FAULT, "the worker lost its channel");
    const bool ok = reap(child);
    struct wire_progress last = progress_of(child);
    last.cut_off |= lives_on;
    culprit_explain(&last, child->ending->text);
    return ok;
}

static bool is_bound(struct child *child)
{
    const struct launch *launch = child->launch;
    if (!launch->topology || topology_check_binding(launch->topology, child->pid, *launch->cpus))
        return true;
    end_with(child, ENDED_DISTURBED, "%s", fail_message());
    return false;
}

static bool run_child(struct child *child)
{
    const struct wire_progress idle = {.row = NO_ROW};
    if (write(child->progress, &idle, sizeof idle) != sizeof idle)
        return fail_errno("cannot make a worker's progress page");
    int sockets[2];
    if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, sockets) != 0)
        return fail_errno("cannot make a channel to a worker");
    child->socket = sockets[0];
    const bool started = start(child, sockets[1]);
    close(sockets[1]);
    if (started && is_bound(child)) {
        send_plan(child);
        receive_replies(child);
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
    if (transfer(child, POLLOUT, &order, sizeof order))
        send_plan(child);
    receive_replies(child);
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

static void deliver_replies(struct child *child)
{
    for (size_t i = 0; i < child->reply_count; i++) {
        if (child->ending->kind == ENDED_WELL)
            deliver(child, &child->replies[i].head, child->replies[i].payload);
        g_free(child->replies[i].payload);
    }
    g_free(child->replies);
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

/* The driver sleeps on the worker's own CPU, so it never runs on that core's sibling meanwhile. */
bool launch_worker(const struct launch *launch, struct ending *ending)
{
    *ending = (struct ending){.row = NO_ROW};
    if (launch->topology && !topology_bind(launch->topology, (int)*launch->cpus))
        return false;
    struct child child = {.launch = launch, .ending = ending};
    const bool ok = launch->wrapper || launch->preload ? run_relayed(&child) : run_directly(&child);
    deliver_replies(&child);
    name_denied_calls(ending);
    return interrupt_came() ? fail("interrupted") : ok;
}

bool launch_ended_well(const char *program, const struct ending *ending)
{
    return ending->kind == ENDED_WELL ||
           fail("cannot use the worker %s: %s", program, ending->text);
}

#include "harness/child.h"

#include <errno.h>
#include <poll.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include "util/interrupt.h"
#include "util/memory.h"
#include "util/text.h"
#include "workloads/agreement.h"

/* The timeout is counted in polls, so that time spent suspended by Ctrl-Z does not count. */
enum { POLL_MS = 100, LARGEST_REPLY = 64 << 20 };

struct kept_reply {
    struct wire_reply head;
    char *payload;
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

struct wire_progress child_progress(const struct child *child)
{
    if (is_unseen(child))
        return (struct wire_progress){.row = likely_row(child)};
    struct wire_progress now;
    const bool known = pread(child->progress, &now, sizeof now, 0) == sizeof now;
    return known ? now : (struct wire_progress){.row = NO_ROW};
}

void child_end_with(struct child *child, enum ending_kind kind, const char *format, ...)
{
    if (child->ending->kind != ENDED_WELL)
        return;
    child->ending->kind = kind;
    child->ending->row = child_progress(child).row;
    g_autofree char *text = TEXT_OF_ARGUMENTS(format);
    g_strlcpy(child->ending->text, text, sizeof child->ending->text);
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

/* Follows each poll that brought nothing. Ends the worker if its device has held it too long. */
static bool is_held_by_device(struct child *child, unsigned silent_polls)
{
    const struct launch *launch = child->launch;
    if (launch->device.silent_s == 0 || is_unseen(child) || child_progress(child).row == NO_ROW)
        return false;
    const double silent_s = silent_polls * POLL_MS / 1e3;
    const double total_s = ++child->polls_in_row * POLL_MS / 1e3;
    if (silent_s < launch->device.silent_s && total_s < launch->device.total_s)
        return false;
    child_end_with(child, ENDED_HUNG, "the device held its worker for %.1f s", total_s);
    return true;
}

/* False once the worker is stopped or has gone too long without progress, or on Ctrl-C. */
static bool await(struct child *child, short event)
{
    uint32_t steps = child_progress(child).steps;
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
            child_end_with(child, ENDED_DISTURBED, "the worker was stopped");
            return false;
        }
        const uint32_t before = steps;
        steps = child_progress(child).steps;
        polls = steps == before ? polls + 1 : 0;
        if (is_held_by_device(child, polls))
            return false;
    }
    child_end_with(child, ENDED_HUNG, "the worker hung for %.0f s", timeout_of(child));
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

bool child_send(struct child *child, void *bytes, size_t size)
{
    return transfer(child, POLLOUT, bytes, size);
}

void child_send_plan(struct child *child)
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
        if (!child_send(child, parts[i].iov_base, parts[i].iov_len))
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
                                                 [JOB_EXCHANGE] = sizeof(struct exchange),
                                                 [JOB_MULTIPLY] = sizeof(double),
                                                 [JOB_TRIAL] = sizeof(struct wire_trial),
                                                 [JOB_WATCH] = sizeof(struct wire_watch),
                                                 [JOB_EXACT] = sizeof(struct wire_window),
                                                 [JOB_EXAMINE] = sizeof(struct wire_examination)};
    const enum job job = launch->head.job;
    const bool is_array = job == JOB_TIME || job == JOB_LATENCY || job == JOB_EXACT;
    const size_t count = is_array ? reply->size / item_sizes[job] : 1;
    return reply->kind == REPLY_DATA && reply->size == count * item_sizes[job] &&
           launch->receive(launch->context, &(struct reply){reply->row, items, count});
}

static void deliver(struct child *child, const struct wire_reply *reply, const char *payload)
{
    if (!take_data(child->launch, reply, payload))
        child_end_with(child, ENDED_IN_NONSENSE, "the worker sent a reply that makes no sense");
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
        child_end_with(child, endings[reply->kind], "%s", *payload);
        child->ending->row = reply->row;
    } else if (reply->kind != REPLY_DATA || child->launch->streams) {
        deliver(child, reply, *payload);
        child->streamed++;
    } else {
        *APPEND(child->replies, child->reply_count) =
            (struct kept_reply){*reply, g_steal_pointer(payload)};
    }
}

void child_receive_replies(struct child *child)
{
    struct wire_reply reply;
    while (!child->done && child->ending->kind == ENDED_WELL &&
           transfer(child, POLLIN, &reply, sizeof reply)) {
        if (reply.magic != PROTOCOL_MAGIC || reply.size > LARGEST_REPLY) {
            child_end_with(
                child, ENDED_IN_NONSENSE, "%s",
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

void child_deliver_replies(struct child *child)
{
    for (size_t i = 0; i < child->reply_count; i++) {
        if (child->ending->kind == ENDED_WELL)
            deliver(child, &child->replies[i].head, child->replies[i].payload);
        g_free(child->replies[i].payload);
    }
    g_free(child->replies);
}

#include "harness/launch.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <spawn.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include "util/fail.h"
#include "util/file.h"
#include "util/interrupt.h"
#include "util/memory.h"
#include "util/strings.h"

/* Patience is counted in polls, so that time spent suspended by Ctrl-Z is not held against it. */
enum { POLL_MS = 100, LARGEST_REPLY = 64 << 20 };

struct child {
    const struct launch *launch;
    struct ending *ending;
    pid_t pid;
    int socket;
    const volatile struct wire_progress *progress;
    bool done;
};

static void end_with(struct child *child, enum ending_kind kind, const char *format, ...)
    G_GNUC_PRINTF(3, 4);

/* The first cause found is the real one. */
static void end_with(struct child *child, enum ending_kind kind, const char *format, ...)
{
    if (child->ending->kind != ENDED_WELL)
        return;
    child->ending->kind = kind;
    child->ending->row = child->progress->row;
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(child->ending->text, sizeof child->ending->text, format, arguments);
    va_end(arguments);
}

/* glibc reads its tunables before main(), so this switch is the driver's to set. */
static void environment_for(const struct launch *launch, struct strings *environment)
{
    static const char tunables[] = "GLIBC_TUNABLES";
    const bool no_rseq = launch->head.switches & SWITCH_NO_RSEQ;
    for (char **variable = environ; *variable; variable++)
        if (!no_rseq || !g_str_has_prefix(*variable, tunables))
            strings_add(environment, *variable);
    if (no_rseq) {
        const char *others = getenv(tunables);
        *APPEND(environment->items, environment->count) = g_strdup_printf(
            "%s=%s%sglibc.pthread.rseq=0", tunables, others ? others : "", others ? ":" : "");
    }
    *APPEND(environment->items, environment->count) = NULL;
}

static int arrange_descriptors(posix_spawn_file_actions_t *actions, int socket, int progress,
                               bool mute)
{
    /* `progress` may have one of the numbers that `socket` moves to, so it steps aside first. */
    const int parked = (socket > progress ? socket : progress) + PROGRESS_FD;
    const int moves[][2] = {{progress, parked},
                            {socket, PLAN_FD},
                            {PLAN_FD, REPLY_FD},
                            {parked, PROGRESS_FD},
                            {STDERR_FILENO, STDOUT_FILENO}};
    int error =
        mute ? posix_spawn_file_actions_addopen(actions, STDERR_FILENO, "/dev/null", O_WRONLY, 0)
             : 0;
    for (size_t i = 0; !error && i < G_N_ELEMENTS(moves); i++)
        error = posix_spawn_file_actions_adddup2(actions, moves[i][0], moves[i][1]);
    return error;
}

static int spawn(struct child *child, int socket, int progress)
{
    const struct launch *launch = child->launch;
    posix_spawn_file_actions_t actions;
    int error = posix_spawn_file_actions_init(&actions);
    if (error)
        return error;
    struct strings environment = {0};
    environment_for(launch, &environment);
    char *const arguments[] = {(char *)launch->program, NULL};
    error = arrange_descriptors(&actions, socket, progress, launch->mute);
    if (!error)
        error =
            posix_spawn(&child->pid, launch->program, &actions, NULL, arguments, environment.items);
    posix_spawn_file_actions_destroy(&actions);
    strings_free(&environment);
    return error;
}

/* False once the worker has gone too long without progress, or on Ctrl-C. */
static bool await(struct child *child, short event)
{
    uint32_t steps = child->progress->steps;
    for (unsigned polls = 0; polls * POLL_MS < child->launch->timeout_s * 1000;) {
        struct pollfd ready = {child->socket, event, 0};
        const int count = interrupt_came() ? 0 : poll(&ready, 1, POLL_MS);
        if (interrupt_came() || (count < 0 && errno != EINTR))
            return false;
        if (count > 0)
            return true;
        polls = child->progress->steps == steps ? polls + 1 : 0;
        steps = child->progress->steps;
    }
    end_with(child, ENDED_AT_FAULT, "the worker hung for %.0f s", child->launch->timeout_s);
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
    head.row_count = (uint32_t)launch->row_count;
    head.thread_count = (uint32_t)launch->cpus.count;
    head.busy_count = (uint32_t)launch->busy_cpus.count;
    head.filter_length = (uint32_t)launch->filter.length;
    head.event_count = (uint32_t)launch->event_count;
    const struct iovec parts[] = {
        {&head, sizeof head},
        {launch->rows, head.row_count * sizeof *launch->rows},
        {launch->cpus.ids, head.thread_count * sizeof *launch->cpus.ids},
        {launch->busy_cpus.ids, head.busy_count * sizeof *launch->busy_cpus.ids},
        {launch->filter.code, head.filter_length * sizeof *launch->filter.code},
        {launch->events, head.event_count * sizeof *launch->events},
    };
    /* A worker that stops reading has left a reply or an exit status that says why. */
    for (size_t i = 0; i < G_N_ELEMENTS(parts); i++)
        if (!transfer(child, POLLOUT, parts[i].iov_base, parts[i].iov_len))
            return;
}

static void take_reply(struct child *child, const struct wire_reply *reply, const char *payload)
{
    if (reply->kind == REPLY_DONE) {
        child->done = true;
    } else if (reply->kind == REPLY_REFUSED || reply->kind == REPLY_FAULT) {
        end_with(child, reply->kind == REPLY_FAULT ? ENDED_AT_FAULT : ENDED_REFUSING, "%s",
                 payload);
        child->ending->row = reply->row;
    } else if (!child->launch->receive(child->launch->context, reply, payload)) {
        end_with(child, ENDED_AT_FAULT, "the worker sent a reply that makes no sense");
    }
}

static void receive_replies(struct child *child)
{
    struct wire_reply reply;
    while (!child->done && child->ending->kind == ENDED_WELL &&
           transfer(child, POLLIN, &reply, sizeof reply)) {
        if (reply.magic != PROTOCOL_MAGIC || reply.size > LARGEST_REPLY) {
            end_with(child, ENDED_AT_FAULT, "it does not speak the worker's protocol");
            return;
        }
        char *payload = g_malloc0_n((size_t)reply.size + 1, 1);
        if (transfer(child, POLLIN, payload, reply.size))
            take_reply(child, &reply, payload);
        g_free(payload);
    }
}

/* The kill does not change the status of a worker that is already on its way out. */
static bool reap(struct child *child)
{
    int status = 0;
    if (kill(child->pid, SIGKILL) != 0)
        return fail_errno("cannot stop a worker");
    while (waitpid(child->pid, &status, 0) < 0)
        if (errno != EINTR)
            return fail_errno("cannot wait for a worker");
    if (child->done)
        return true;
    if (WIFSIGNALED(status)) {
        child->ending->signal = WTERMSIG(status);
        end_with(child, ENDED_BY_SIGNAL, "the worker died: %s", strsignal(WTERMSIG(status)));
    }
    end_with(child, ENDED_AT_FAULT, "the worker exited early, with status %d", WEXITSTATUS(status));
    return true;
}

static bool converse(struct child *child, int progress)
{
    const struct launch *launch = child->launch;
    int sockets[2];
    if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, sockets) != 0)
        return fail_errno("cannot make a channel to a worker");
    child->socket = sockets[0];
    const int error = spawn(child, sockets[1], progress);
    close(sockets[1]);
    bool sound = true;
    if (error) {
        end_with(child, ENDED_AT_FAULT, "it cannot be started: %s", strerror(error));
    } else {
        sound = !launch->topology ||
                topology_check_binding(launch->topology, child->pid, launch->cpus.ids[0]);
        if (sound) {
            send_plan(child);
            receive_replies(child);
        }
        sound = reap(child) && sound;
    }
    close(child->socket);
    return sound;
}

static bool converse_with_progress(struct child *child, int fd)
{
    const struct wire_progress start = {.row = NO_ROW};
    if (write(fd, &start, sizeof start) != sizeof start)
        return fail_errno("cannot make a worker's progress page");
    void *page = mmap(NULL, sizeof start, PROT_READ, MAP_SHARED, fd, 0);
    if (page == MAP_FAILED)
        return fail_errno("cannot map a worker's progress page");
    child->progress = page;
    const bool sound = converse(child, fd);
    munmap(page, sizeof start);
    return sound;
}

/* The driver sleeps on the worker's own CPU, so it never runs on that core's sibling meanwhile. */
bool launch_worker(const struct launch *launch, struct ending *ending)
{
    *ending = (struct ending){.row = NO_ROW};
    if (launch->topology && !topology_bind(launch->topology, (int)launch->cpus.ids[0]))
        return false;
    const int fd = file_in_memory();
    if (fd < 0)
        return false;
    const bool sound = converse_with_progress(&(struct child){launch, ending, .socket = -1}, fd);
    close(fd);
    return interrupt_came() ? fail("interrupted") : sound;
}

bool launch_ended_well(const char *program, const struct ending *ending)
{
    return ending->kind == ENDED_WELL ||
           fail("cannot use the worker %s: %s", program, ending->text);
}

#include "harness/relay.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include "harness/progress.h"
#include "harness/transcript.h"
#include "harness/worker/protocol.h"
#include "util/fail.h"
#include "util/file.h"
#include "util/interrupt.h"
#include "util/notify.h"
#include "util/text.h"

/* For the worker to greet; for the wrapper to end after it; for what the wrapper started. */
enum { START_LIMIT_S = 10, FINISH_LIMIT_S = 5, GRACE_S = 1 };
enum { GREETING_POLL_MS = 100, MOST_OUTPUT = 1 << 20 };

static GSList *staying;

static const char *subject_of(const struct relay *relay)
{
    return relay->request.wrapper ? "the wrapper" : "the worker";
}

static bool make_files(struct relay *relay, int *far_end)
{
    const struct wire_progress idle = {.row = NO_ROW};
    int sockets[2];
    if ((relay->progress = file_in_memory()) < 0 || (relay->messages = transcript_open()) < 0)
        return false;
    if (write(relay->progress, &idle, sizeof idle) != sizeof idle ||
        socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, sockets) != 0)
        return fail_errno("cannot make a Unix socket for a wrapper");
    relay->socket = sockets[0];
    *far_end = sockets[1];
    return true;
}

/* The worker's path is absolute, since a wrapper may change the folder. */
static bool start_wrapper(struct relay *relay)
{
    const struct wrapper *wrapper = relay->request.wrapper;
    const char *program = relay->request.program;
    g_auto(auto_strings) words = {0};
    for (size_t i = 0; wrapper && i < wrapper->command.count; i++)
        strings_add(&words, wrapper->command.items[i]);
    g_autofree char *folder = g_get_current_dir();
    strings_add(&words, g_path_is_absolute(program) ? program : text_of("%s/%s", folder, program));
    int far_end = -1;
    if (!make_files(relay, &far_end))
        return false;
    const struct process process = {
        .argv = strings_vector(&words),
        .redirects = {{STDIN_FILENO, far_end},
                      {STDOUT_FILENO, far_end},
                      {STDERR_FILENO, relay->messages},
                      {PLAN_FD, PROCESS_DEV_NULL},
                      {PROGRESS_FD, relay->progress}},
        .redirect_count = 5,
    };
    const uint32_t knock = PROTOCOL_MAGIC;
    const bool started = (send(relay->socket, &knock, sizeof knock, 0) == sizeof knock ||
                          fail_errno("cannot write to a wrapper")) &&
                         keeper_start(&process, &relay->keeper);
    close(far_end);
    return started;
}

static void free_relay(struct relay *relay)
{
    if (relay->keeper.pid)
        keeper_end(&relay->keeper);
    close(relay->socket);
    close(relay->progress);
    close(relay->messages);
    g_free(relay);
}

bool relay_tend(struct relay *relay)
{
    transcript_trim(relay->messages);
    return !keeper_wait(&relay->keeper, &relay->keeper.has_ended, 0);
}

static bool find_greeting(struct relay *relay, const GString *output)
{
    const char *mark = memmem(output->str, output->len, GREETING_MARK, strlen(GREETING_MARK));
    relay->is_ready = mark && mark + sizeof relay->greeting <= output->str + output->len;
    if (relay->is_ready)
        memcpy(&relay->greeting, mark, sizeof relay->greeting);
    return relay->is_ready;
}

/*
 * Until a greeting comes or the wrapper ends. It skips what the wrapper prints, but stops reading a
 * flood. The limit is counted in polls, so that time spent suspended by Ctrl-Z does not count.
 */
static void await_greeting(struct relay *relay, int limit_s)
{
    g_autoptr(GString) output = g_string_new("");
    struct pollfd ready[] = {{relay->socket, POLLIN, 0}, {relay->keeper.reports, POLLIN, 0}};
    relay->is_ready = false;
    for (int polls = 0; polls * GREETING_POLL_MS < limit_s * 1000 && !interrupt_came() &&
                        relay_tend(relay) && !find_greeting(relay, output);) {
        const int count = poll(ready, G_N_ELEMENTS(ready), GREETING_POLL_MS);
        polls += count <= 0;
        if (count <= 0 || !ready->revents)
            continue;
        char block[BUFSIZ];
        const ssize_t got = recv(relay->socket, block, sizeof block, MSG_DONTWAIT);
        g_string_append_len(output, block, MAX(got, 0));
        if (got <= 0 || output->len > MOST_OUTPUT)
            ready->fd = -1;
    }
}

/* Such as "exited with 1: bwrap: No permissions". */
static const char *account_of(const struct relay *relay)
{
    const char *line = transcript_last_line(relay->messages);
    return text_of("%s%s%s", process_describe(relay->keeper.report.status), *line ? ": " : "",
                   line);
}

static bool has_detached(const struct relay *relay)
{
    const struct keeper *keeper = &relay->keeper;
    return relay->request.wrapper && keeper->has_ended && keeper->report.status == 0 &&
           keeper->report.orphans;
}

static const char *why_no_greeting(const struct relay *relay)
{
    const struct keeper_report *report = &relay->keeper.report;
    const char *subject = subject_of(relay), *line = transcript_last_line(relay->messages);
    if (report->error)
        return text_of("%s cannot be started: %s", subject, strerror(report->error));
    if (has_detached(relay))
        return "the wrapper exited before its child: it must not put the worker in the background";
    if (transcript_has(relay->messages, NO_DRIVER_MESSAGE))
        return "the wrapper lost the worker's channel: it must pass on standard input and output";
    if (!relay->keeper.has_ended)
        return text_of("%s hung: no worker answered within %d s%s%s", subject, START_LIMIT_S,
                       *line ? "; it last said: " : "", line);
    if (report->status == 0)
        return text_of("%s %s", subject,
                       *line ? text_of("never started the worker, and %s", account_of(relay))
                             : "exited with 0, and never started the worker");
    if (strstr(line, file_base_name(relay->request.program)) &&
        (strstr(line, "o such file") || strstr(line, "not found")))
        return text_of("the wrapper cannot see the worker's file, or its loader: %s", line);
    return text_of("%s %s%s", subject, account_of(relay),
                   *line ? ""
                         : " and no message; it may have closed the worker's standard streams");
}

/* gVisor numbers its CPUs from 0 wherever it runs, so its processes are asked from outside. */
static const char *why_gvisor_is_misplaced(const struct relay *relay)
{
    const struct relay_request *request = &relay->request;
    if (request->several_cpus)
        return "its threads must be pinned, but gVisor does not tie its CPUs to the host's";
    g_autoptr(GArray) family = keeper_family(&relay->keeper);
    for (guint i = 0; i < family->len; i++) {
        const pid_t pid = g_array_index(family, pid_t, i);
        g_autofree char *name = file_read_setting("/proc/%d/cmdline", (int)pid);
        if (g_str_equal(name, "runsc-sandbox") &&
            topology_check_binding(request->topology, pid, request->cpu))
            return NULL;
    }
    return text_of("the wrapper did not keep gVisor's sandbox on CPU %u", (unsigned)request->cpu);
}

/* Pinning the worker again would undo what the wrapper was asked to do, and hide that. */
static const char *why_misplaced(const struct relay *relay)
{
    const struct wire_greeting *greeting = &relay->greeting;
    const unsigned cpu = relay->request.cpu, first = greeting->first_cpu;
    if (!relay->request.topology)
        return NULL;
    if (greeting->is_gvisor)
        return why_gvisor_is_misplaced(relay);
    if (greeting->cpu_count == 0)
        return "the worker cannot confirm its pinning: the wrapper denies sched_getaffinity";
    if (greeting->cpu_count > 1)
        return text_of("the wrapper widened the worker's affinity from CPU %u to %u CPUs", cpu,
                       (unsigned)greeting->cpu_count);
    return first == cpu ? NULL
                        : text_of("the wrapper moved the worker from CPU %u to CPU %u; with --cpu "
                                  "%u plain runs there too",
                                  cpu, first, first);
}

/* The end of its input makes a worker that waits for an order exit. */
static bool let_finish(struct relay *relay, int limit_s)
{
    shutdown(relay->socket, SHUT_WR);
    await_greeting(relay, limit_s);
    return keeper_wait(&relay->keeper, &relay->keeper.has_ended, interrupt_came() ? GRACE_S : 0);
}

static const char *why_unfinished(struct relay *relay)
{
    struct keeper *keeper = &relay->keeper;
    if (!keeper->has_ended)
        return text_of("%s hung: it did not end within %d s of the worker's last reply",
                       subject_of(relay), FINISH_LIMIT_S);
    if (keeper->report.status != 0)
        return text_of("after the worker was done, %s %s", subject_of(relay), account_of(relay));
    if (keeper_wait(keeper, &keeper->is_empty, GRACE_S))
        return NULL;
    g_autoptr(GArray) left = keeper_family(keeper);
    if (!left->len)
        return NULL;
    g_autofree char *name = file_read_setting("/proc/%d/comm", (int)g_array_index(left, pid_t, 0));
    return text_of("%s left a process behind (%s), which would have disturbed other workers",
                   subject_of(relay), name);
}

static struct relay *take_staying(const struct relay_request *request)
{
    for (const GSList *item = staying; item; item = item->next) {
        struct relay *relay = item->data;
        if (relay->request.wrapper != request->wrapper || relay->request.cpu != request->cpu ||
            relay->request.program != request->program)
            continue;
        staying = g_slist_remove(staying, relay);
        relay->request = *request;
        if (relay_tend(relay))
            return relay;
        free_relay(relay);
        break;
    }
    return NULL;
}

static struct relay *start_relay(const struct relay_request *request)
{
    struct relay *relay = g_new(struct relay, 1);
    *relay = (struct relay){*request, .socket = -1, .progress = -1, .messages = -1};
    const double began_s = harness_seconds();
    if (!start_wrapper(relay)) {
        free_relay(relay);
        return NULL;
    }
    await_greeting(relay, START_LIMIT_S);
    relay->is_ready &= relay_tend(relay);
    relay->start_s = harness_seconds() - began_s;
    return relay;
}

/* So that the wrapper's other rows need not wait for it. */
static void remember_hang(const struct relay *relay, const char *trouble)
{
    struct wrapper *wrapper = relay->request.wrapper;
    if (wrapper && !wrapper->has_worked && !relay->keeper.has_ended)
        wrapper->hang = trouble;
}

/* A wrapper that waits for the worker tells of its signal as a shell does. */
static int worker_status(const struct relay *relay)
{
    const int status = relay->keeper.report.status;
    const int number = WEXITSTATUS(status) - STATUS_OF_SIGNALS;
    return relay->request.wrapper && number > 0 && number < NSIG ? W_EXITCODE(0, number) : status;
}

struct relay *relay_open(const struct relay_request *request, struct relay_outcome *outcome)
{
    *outcome = (struct relay_outcome){.trouble = request->wrapper ? request->wrapper->hang : NULL};
    struct relay *relay = outcome->trouble ? NULL : take_staying(request) ?: start_relay(request);
    if (!relay)
        return NULL;
    if (!interrupt_came())
        outcome->trouble = relay->is_ready ? why_misplaced(relay) : why_no_greeting(relay);
    if (!interrupt_came() && !outcome->trouble)
        return relay;
    outcome->is_meant = relay->is_ready;
    outcome->status = relay->keeper.has_ended ? worker_status(relay) : 0;
    if (!relay->is_ready)
        remember_hang(relay, outcome->trouble);
    let_finish(relay, relay->is_ready ? FINISH_LIMIT_S : 0);
    free_relay(relay);
    return NULL;
}

/* Any wrapper but gVisor is first seen to its end once, which shows what it leaves behind. */
bool relay_should_stay(const struct relay *relay)
{
    const struct wrapper *wrapper = relay->request.wrapper;
    return wrapper && (relay->greeting.is_gvisor || wrapper_is_slow(wrapper));
}

static void note_start(const struct relay *relay, bool was_asked_to_stay, double seconds)
{
    struct wrapper *wrapper = relay->request.wrapper;
    if (!wrapper || relay->start_s == 0)
        return;
    wrapper->start_s = wrapper->start_s > 0 ? fmin(wrapper->start_s, seconds) : seconds;
    wrapper->lets_go = was_asked_to_stay && !relay->is_ready;
    if (!was_asked_to_stay || wrapper->is_announced || !wrapper_is_slow(wrapper))
        return;
    wrapper->is_announced = true;
    progress_clear();
    notify("the wrapper '%s' takes %.1f s to start, %s", wrapper->name, seconds,
           relay->is_ready ? "so it stays, once for each CPU, and starts its workers within"
                           : "and does so for each worker, since it does not follow a child: the "
                             "run may overrun its time, and has few workers");
}

static struct relay_outcome finish_after_success(struct relay *relay)
{
    const double done_s = harness_seconds();
    const bool asked = relay_should_stay(relay);
    if (asked)
        await_greeting(relay, FINISH_LIMIT_S);
    else
        let_finish(relay, FINISH_LIMIT_S);
    const struct relay_outcome outcome = {
        .trouble = relay->is_ready || interrupt_came() ? NULL : why_unfinished(relay),
        .set_up_s = relay->is_ready ? relay->start_s : 0};
    if (outcome.trouble)
        remember_hang(relay, outcome.trouble);
    else if (!interrupt_came())
        note_start(relay, asked, relay->start_s + harness_seconds() - done_s);
    relay->start_s = 0;
    return outcome;
}

struct relay_outcome relay_finish(struct relay *relay, bool worker_is_done)
{
    if (worker_is_done)
        return finish_after_success(relay);
    const bool ended = let_finish(relay, GRACE_S);
    relay->is_ready = false;
    return (struct relay_outcome){.trouble =
                                      ended && has_detached(relay) ? why_no_greeting(relay) : NULL,
                                  .status = ended ? worker_status(relay) : W_EXITCODE(0, SIGKILL),
                                  .last_line = transcript_last_line(relay->messages)};
}

void relay_release(struct relay *relay)
{
    if (relay->is_ready)
        staying = g_slist_prepend(staying, relay);
    else
        free_relay(relay);
}

void relay_close_all(void)
{
    while (staying) {
        struct relay *relay = staying->data;
        staying = g_slist_remove(staying, relay);
        let_finish(relay, FINISH_LIMIT_S);
        const char *trouble = interrupt_came() ? NULL : why_unfinished(relay);
        if (trouble)
            notify("%s: %s", relay->request.wrapper->name, trouble);
        free_relay(relay);
    }
}

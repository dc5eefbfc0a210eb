#include "runners/qemu/monitor.h"

#include <fcntl.h>
#include <poll.h>
#include <sys/socket.h>
#include <unistd.h>

#include "util/fail.h"
#include "util/interrupt.h"
#include "util/text.h"

enum { POLL_MS = 100, LONGEST_REPLY = 1 << 22 };

bool monitor_open(struct monitor *monitor, double timeout_s, struct strings *words)
{
    int ends[2] = {-1, -1};
    const bool opened = socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) == 0 &&
                        fcntl(ends[1], F_SETFD, 0) == 0;
    *monitor = (struct monitor){ends[0], ends[1], timeout_s};
    if (!opened)
        return fail_errno("cannot make a socket for QEMU's monitor");
    strings_split(words,
                  text_of("-chardev socket,id=vdsobench,fd=%d -mon chardev=vdsobench,mode=control",
                          monitor->far),
                  " ");
    return true;
}

static bool read_byte(const struct monitor *monitor, char *byte)
{
    struct pollfd wanted = {monitor->own, POLLIN, 0};
    const int64_t most_polls = (int64_t)(monitor->timeout_s * 1000 / POLL_MS);
    for (int64_t polls = 0; polls <= most_polls; polls++) {
        if (interrupt_came())
            return fail("interrupted");
        if (poll(&wanted, 1, POLL_MS) > 0)
            return read(monitor->own, byte, 1) == 1 || fail("QEMU closed its monitor");
    }
    return fail("QEMU's monitor did not answer within %g s", monitor->timeout_s);
}

static json_t *read_message(const struct monitor *monitor)
{
    g_autoptr(GString) line = g_string_new("");
    for (char byte = 0; byte != '\n' && line->len < LONGEST_REPLY; g_string_append_c(line, byte))
        if (!read_byte(monitor, &byte))
            return NULL;
    json_t *message = json_loads(line->str, 0, NULL);
    if (!message)
        fail_set(false, "QEMU's monitor does not speak QMP");
    return message;
}

/* The greeting and events come unasked, and are passed over. */
json_t *monitor_ask(const struct monitor *monitor, const char *command)
{
    const char *request = text_of("{\"execute\": \"%s\"}\n", command);
    if (send(monitor->own, request, strlen(request), MSG_NOSIGNAL) < 0) {
        fail_set(true, "cannot write to QEMU's monitor");
        return NULL;
    }
    for (;;) {
        json_auto_t *message = read_message(monitor);
        json_t *value = json_object_get(message, "return");
        const json_t *error = json_object_get(message, "error");
        if (error)
            fail_set(false, "QEMU refuses %s: %s", command,
                     json_string_value(json_object_get(error, "desc")) ?: "");
        if (!message || value || error)
            return json_incref(value);
    }
}

static void close_end(int *end)
{
    if (*end >= 0)
        close(*end);
    *end = -1;
}

bool monitor_greet(struct monitor *monitor)
{
    close_end(&monitor->far);
    json_auto_t *reply = monitor_ask(monitor, "qmp_capabilities");
    return reply;
}

void monitor_close(struct monitor *monitor)
{
    close_end(&monitor->own);
    close_end(&monitor->far);
}

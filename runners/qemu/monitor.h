/* QEMU's monitor, in its machine protocol (QMP): one JSON object a line, over a socket. */
#pragma once

#include <jansson.h>

#include "util/strings.h"

/* `g_auto(auto_monitor)` closes it, once it has been opened. */
typedef struct monitor {
    int own, far; /* the two ends; -1 when closed */
    double timeout_s;
} auto_monitor;

/* Adds the options that give the next QEMU this monitor. False has set fail_message(). */
bool monitor_open(struct monitor *monitor, double timeout_s, struct strings *words);
/* Once QEMU has started. False has set fail_message(). */
bool monitor_greet(struct monitor *monitor);
/* What a command without arguments returns; the caller owns it. NULL has set fail_message(). */
json_t *monitor_ask(const struct monitor *monitor, const char *command);
void monitor_close(struct monitor *monitor);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(auto_monitor, monitor_close)

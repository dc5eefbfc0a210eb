/* The worker's end of the protocol. */
#pragma once

#include <linux/filter.h>
#include <stdbool.h>
#include <stddef.h>

#include "harness/worker/protocol.h"

struct worker_plan {
    struct wire_plan head;
    struct wire_row *rows;
    uint32_t *cpus, *busy_cpus;
    struct sock_filter *filter;
    struct wire_event *events;
    const char *plugin; /* the path of the one to load, or NULL */
    volatile struct wire_progress *progress;
};

/* A worker has one plan, which only channel_receive_plan() writes. */
extern struct worker_plan plan;

/* False when no driver of this protocol version is at the other end. */
bool channel_receive_plan(void);

void channel_reply(enum reply_kind kind, uint32_t row, const void *payload, size_t size);
/* Sends the text as a reply of `kind`, and ends the worker. */
_Noreturn void worker_give_up(enum reply_kind kind, uint32_t row, const char *format, ...)
    __attribute__((format(printf, 3, 4)));
/* Gives up with `what` and the text of errno unless `succeeded`. */
void worker_require(bool succeeded, const char *what);
_Noreturn void worker_exit(int status);

/* Zeroed and already faulted in. A worker is short-lived, and frees nothing. */
void *worker_map(size_t count, size_t size);

static inline void channel_note_progress(uint32_t row)
{
    plan.progress->row = row;
    plan.progress->steps++;
}

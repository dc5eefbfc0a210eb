/* The channel to a running worker: its plan goes out, and its replies come in, under a timeout. */
#pragma once

#include "harness/job.h"
#include "harness/relay.h"

struct child {
    const struct launch *launch;
    struct ending *ending;
    pid_t pid;           /* of a worker that was started directly, */
    struct relay *relay; /* or else the way to it */
    int socket, progress;
    bool done;
    struct kept_reply *replies;
    size_t reply_count;
    uint32_t streamed;     /* replies that were received at once */
    unsigned polls_in_row; /* that found the worker at a device */
};

struct wire_progress child_progress(const struct child *child);
/* Keeps the first cause, since later ones are its effects. */
G_GNUC_PRINTF(3, 4)
void child_end_with(struct child *child, enum ending_kind kind, const char *format, ...);

bool child_send(struct child *child, void *bytes, size_t size);
void child_send_plan(struct child *child);
/* Until the worker is done or has ended. Replies are kept, unless the launch streams them. */
void child_receive_replies(struct child *child);
/* Frees the kept replies, and passes them on if the worker ended well. */
void child_deliver_replies(struct child *child);

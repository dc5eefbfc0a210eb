/* Runs one worker to its end: the driver's side of the protocol. */
#pragma once

#include "harness/filters.h"
#include "harness/topology.h"
#include "harness/worker/protocol.h"

struct launch {
    const char *program;
    const struct topology *topology; /* NULL leaves the worker unpinned */
    struct wire_plan head;           /* the counts are filled in from the arrays */
    struct wire_row *rows;
    size_t row_count;
    struct cpus cpus, busy_cpus;
    struct filter filter;
    struct wire_event *events;
    size_t event_count;
    bool mute; /* discard what the program prints */
    /* A worker that makes no progress for this long is taken to hang. */
    double timeout_s;
    /* Takes each reply with data; false if the reply makes no sense. */
    bool (*receive)(void *context, const struct wire_reply *reply, const void *payload);
    void *context;
};

enum ending_kind {
    ENDED_WELL,
    ENDED_REFUSING, /* its condition cannot be applied */
    ENDED_AT_FAULT, /* it reported a fault, spoke nonsense, exited or hung */
    ENDED_BY_SIGNAL,
};

struct ending {
    enum ending_kind kind;
    uint32_t row; /* the row it was working on, or NO_ROW */
    int signal;
    char text[WIRE_TEXT_SIZE];
};

/* False when the driver itself failed or was interrupted. No worker is left either way. */
bool launch_worker(const struct launch *launch, struct ending *ending);
/* False, with fail_message() set, for a worker that cannot be used at all. */
bool launch_ended_well(const char *program, const struct ending *ending);

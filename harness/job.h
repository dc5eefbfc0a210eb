/* What one worker is asked to do, and how it ended. */
#pragma once

#include <linux/filter.h>

#include "harness/topology.h"
#include "harness/worker/protocol.h"
#include "harness/wrappers.h"

/* A REPLY_DATA whose size suits the job, so that `count` is 1 unless the job sends arrays. */
struct reply {
    uint32_t row;
    const void *items;
    size_t count;
};

/*
 * False if the reply makes no sense. Unless the launch streams, it gets only the replies of a
 * worker that ended well, so that work which is done again is not counted twice.
 */
typedef bool reply_receiver(void *context, const struct reply *reply);

/* A file of --plugin. */
struct plugin {
    const char *path, *name, *hash; /* `path` is absolute; the others are interned */
    int printed, errors;            /* the two ends of a pipe */
};

struct launch {
    const char *program;
    struct wrapper *wrapper;         /* through which to start it, or NULL */
    const char *preload;             /* the path of a library for it alone, or NULL */
    const struct topology *topology; /* NULL leaves the worker unpinned */
    struct wire_plan head;           /* with the lengths of the five arrays */
    struct wire_row *rows;
    const uint32_t *cpus, *busy_cpus;
    const struct sock_filter *filter;
    const struct wire_event *events;
    const struct plugin *plugin; /* for the worker to load, or NULL */
    bool mute;                   /* discard what the program prints */
    double timeout_s; /* a worker that makes no progress for this long is taken to hang */
    /* Shorter limits within a row that reads a device, or 0: without progress, and in all. */
    struct {
        double silent_s, total_s;
    } device;
    bool streams; /* each reply holds however the worker ends, and is received at once */
    reply_receiver *receive;
    void *context;
};

enum ending_kind {
    ENDED_WELL,
    ENDED_REFUSING,    /* its condition cannot be applied */
    ENDED_IN_NONSENSE, /* it broke the protocol */
    ENDED_AT_FAULT,    /* it reported a fault, exited or crashed */
    ENDED_HUNG,
    ENDED_KILLED,    /* by a signal that is no crash */
    ENDED_DISTURBED, /* it was stopped, or moved off its CPU */
    ENDING_KINDS
};

struct ending {
    enum ending_kind kind;
    uint32_t row; /* the row it was working on, or NO_ROW */
    int signal;
    bool lives_on;   /* SIGKILL did not end it */
    double set_up_s; /* of its time, what went to starting a wrapper that stays for later workers */
    char text[WIRE_TEXT_SIZE];
};

/* One run in progress, as its phases share it. A phase that is false has set fail_message(). */
#pragma once

#include "harness/conditions.h"
#include "harness/events.h"
#include "harness/launch.h"
#include "harness/placement.h"
#include "harness/progress.h"
#include "harness/request.h"
#include "harness/setback.h"
#include "harness/workers.h"

struct worker {
    const char *name, *program;
    struct wire_description info;
    size_t first_case, end_case; /* in the session's listing */
    double ns_per_tick, batch_ns;
    uint64_t batch_ticks;
    uint32_t witness_passes;
    double *multiply_cycles; /* by CPU number; see harness/multiply.h */
    size_t cpu_count;
};

/* The rows that differ in case and path only. They are consecutive in the result. */
struct session_group {
    struct session *session;
    const struct worker *worker;
    const struct condition *condition;
    struct placement placement;
    uint32_t first_row, end_row;
    unsigned pardons;      /* for faults outside any row */
    const char *uncounted; /* NULL, or the call for counters that its profile denies */
};

/* What the harness knows of a row, beside the result's row of the same number. */
struct row_plan {
    enum path path;
    bool probed;
    unsigned seen;                /* the set of enum probed_entry that its probes gave */
    unsigned pardons;             /* for workers that were lost while they worked on it */
    uint32_t operations_per_pass; /* a worker counts passes of the loop; a result, operations */
    double call_ns;               /* of one operation, roughly */
    const struct plugin *plugin;  /* that has its case, or NULL */
};

struct session {
    const struct run_request *request;
    struct result *result;
    bool timing; /* false when rows are only probed */
    bool emulated;
    bool binds;           /* the workers are bound to their CPUs */
    const char *unpinned; /* NULL, or why they may move between CPUs */
    double start_s;       /* by harness_seconds() */
    struct setbacks *setbacks;
    uint64_t random;
    uint32_t processes; /* timing workers so far */
    double launch_s;    /* when the latest worker was started */
    struct topology topology;
    struct strings cpus; /* the names that rows carry */
    hwloc_bitmap_t used_cpus;
    struct events events;
    struct wrappers wrappers;
    struct condition *conditions;
    size_t condition_count;
    struct listing listing;
    struct plugin *plugins;
    size_t plugin_count;
    struct worker *workers;
    size_t worker_count;
    struct session_group *groups;
    size_t group_count;
    struct row_plan *rows;
};

/* Without stops and lost workers, so that they take nothing from the time to measure. */
static inline double session_seconds(const struct session *session)
{
    return setback_clock(session->setbacks) - session->start_s;
}

static inline bool session_row_is_ok(const struct session *session, uint32_t row)
{
    return session->result->rows[row].status == STATUS_OK;
}

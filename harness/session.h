/* One run in progress, as its phases share it. Functions that return false have set fail_message().
 */
#ifndef HARNESS_SESSION_H
#define HARNESS_SESSION_H

#include "harness/conditions.h"
#include "harness/events.h"
#include "harness/launch.h"
#include "harness/placement.h"
#include "harness/run.h"
#include "workloads/case.h"

struct worker {
    char *name, *program;
    struct wire_description is;
    double ns_per_tick;
    uint32_t witness_passes;
    double batch_ns;
};

/* The rows that can share a worker process. They are consecutive in the result. */
struct group {
    const struct worker *worker;
    const struct condition *condition;
    struct placement placement;
    uint32_t first_row, end_row;
    unsigned mishaps; /* workers lost through no row's fault */
};

/* What the harness knows of a row, beside the result's row of the same number. */
struct row_plan {
    enum path path;
    bool probed;
    double call_ns; /* rough */
};

struct session {
    const struct run_request *request;
    struct result *result;
    bool timing; /* false when rows are only probed */
    bool emulated;
    double start_s;
    uint64_t random;
    uint32_t processes;
    struct topology topology;
    hwloc_bitmap_t used_cpus;
    struct events events;
    struct conditions conditions;
    struct worker *workers;
    size_t worker_count;
    struct group *groups;
    size_t group_count;
    struct row_plan *rows;
};

double session_seconds(const struct session *session);
bool row_is_ok(const struct session *session, uint32_t row);
size_t group_ok_rows(const struct session *session, const struct group *group);
/* Gives that status to each of the group's rows that is still ok. */
void group_set_status(struct session *session, const struct group *group, enum status status,
                      const char *reason);

/* A launch for one of the group's workers, with no rows yet. */
struct launch group_launch(struct session *session, const struct group *group, enum job job,
                           size_t turn);
void launch_add_row(struct launch *launch, const struct session *session, uint32_t row,
                    uint32_t warm_calls, uint32_t calls);
/* Runs and frees the launch. A bad ending costs the offending row, and is no failure. */
bool group_run(struct session *session, struct group *group, struct launch *launch);
/* Whether a reply's row is one of the group's. */
bool group_has_row(const struct group *group, uint32_t row);

/* How many of a row's calls take about `ns`; at least one. */
uint32_t calls_lasting(const struct session *session, uint32_t row, double ns);

/* The phases, in their order. */
bool describe_workers(struct session *session, uint32_t cpu);
bool plan_rows(struct session *session);
bool probe_rows(struct session *session);
bool time_adaptively(struct session *session);
bool time_fixed(struct session *session);
bool time_single_calls(struct session *session);
bool count_events(struct session *session);

/* Runs a JOB_TIME launch, and adds its batches to the result's samples. */
bool group_time(struct session *session, struct group *group, struct launch *launch);

#endif

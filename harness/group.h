/* Starts a group's workers, and decides which rows a worker's bad ending costs. */
#pragma once

#include "harness/session.h"

/* Visits the group's rows that are still ok. */
#define EACH_OK_ROW(row, group)                                                                    \
    for (uint32_t(row) = (group)->first_row; (row) < (group)->end_row; (row)++)                    \
        if (session_row_is_ok((group)->session, row))

bool group_has_row(const struct session_group *group, uint32_t row);
size_t group_ok_rows(const struct session_group *group);
/* Gives that status to each of the group's rows that is still ok. */
void group_set_status(const struct session_group *group, enum status status, enum reason code,
                      const char *reason);
/* How many of a row's calls take about `ns`; at least one. */
uint32_t group_calls_lasting(const struct session_group *group, uint32_t row, double ns);

/* As in struct wire_row, but in operations. */
struct row_timing {
    uint32_t warm_calls, calls, batches, phase_calls;
    bool sweep;
};

/* What a phase will take: the time of its calls, and the workers that it starts. */
struct effort {
    double ns, workers;
};

/* How long a worker may make no progress, unless its loops are long. */
double group_timeout_s(const struct session *session);
/* A launch with no rows yet. The context of `receive` is the group. */
struct launch group_launch(struct session_group *group, enum job job, size_t turn,
                           reply_receiver *receive);
/* The calls are rounded up to whole passes of the row's loop. */
void group_add_timed_row(const struct session_group *group, struct launch *launch, uint32_t row,
                         struct row_timing timing);
/* The same with one batch. */
void group_add_row(const struct session_group *group, struct launch *launch, uint32_t row,
                   uint32_t warm_calls, uint32_t calls);
/*
 * Runs the launch and frees its rows: one worker for the rows that can share one, and one for each
 * other row. A bad ending costs at most the offending rows; the work of the others is done again.
 */
bool group_run(struct session_group *group, struct launch *launch);

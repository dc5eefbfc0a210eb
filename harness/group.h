/* Starts a group's workers, and decides which rows a worker's bad ending costs. */
#pragma once

#include "harness/session.h"

/* Visits the group's rows that are still ok. */
#define EACH_OK_ROW(row, session, group)                                                           \
    for (uint32_t(row) = (group)->first_row; (row) < (group)->end_row; (row)++)                    \
        if (session_row_is_ok(session, row))

bool group_has_row(const struct session_group *group, uint32_t row);
size_t group_ok_rows(const struct session *session, const struct session_group *group);
/* Gives that status to each of the group's rows that is still ok. */
void group_set_status(struct session *session, const struct session_group *group,
                      enum status status, enum reason code, const char *reason);

/* A launch for the group, with no rows yet. */
struct launch group_launch(struct session *session, const struct session_group *group, enum job job,
                           size_t turn);
/* The calls are rounded up to whole passes of the row's loop. */
void group_add_row(struct launch *launch, const struct session *session, uint32_t row,
                   uint32_t warm_calls, uint32_t calls);
/*
 * Runs and frees the launch: one worker for the rows that can share one, and one for each other
 * row. A bad ending costs the offending row, and is no failure.
 */
bool group_run(struct session *session, struct session_group *group, struct launch *launch);

/* What a profile means for the rows of a run: the driver's side of harness/worker/trial.c. */
#pragma once

#include "harness/session.h"

/* Records each profile's identity, and says what in its file has no effect. */
void profile_record(const struct session *session);

/*
 * Gives `status` to the rows that make a call which the group's profile denies, and to all of them
 * if the worker does.
 */
bool profile_try_rows(struct session_group *group, enum status status);

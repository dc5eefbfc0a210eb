/* Turns a worker's batches, in ticks, into the result's samples. */
#pragma once

#include "harness/session.h"

/* Runs a JOB_TIME launch, and adds its batches to the result's samples. */
bool samples_collect(struct session *session, struct session_group *group, struct launch *launch);

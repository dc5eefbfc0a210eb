/* --latency: single calls, warm and as the first of a process, kept as a histogram. */
#pragma once

#include "harness/group.h"

bool latency_measure(struct session *session);
/* Adds what that takes for a group that was probed. */
void latency_add_effort(const struct session_group *group, struct effort *effort);

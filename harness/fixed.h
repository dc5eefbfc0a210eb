/* The classic protocol of published posts: long loops, rotated from repeat to repeat. */
#pragma once

#include "harness/group.h"

bool fixed_measure(struct session *session);
/* Adds what that takes for a group that was probed. */
void fixed_add_effort(const struct session_group *group, struct effort *effort);

/*
 * The default method. It visits every row in passes, and goes on until the statistics have what
 * they need or the time is over.
 */
#pragma once

#include "harness/session.h"

bool adaptive_measure(struct session *session);

struct time_limits {
    double least_s, most_s;
};

/* How long that measures after a set-up of that length, unless its first passes take longer. */
struct time_limits adaptive_limits(const struct session *session, double set_up_s);

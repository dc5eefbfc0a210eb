/* Counts events per call, after all timing, and explains the counts that are missing. */
#ifndef HARNESS_COUNTERS_H
#define HARNESS_COUNTERS_H

#include "harness/session.h"

bool counters_measure(struct session *session);

#endif

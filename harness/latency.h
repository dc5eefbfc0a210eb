/* --latency: single calls, warm and as the first of a process, kept as a histogram. */
#ifndef HARNESS_LATENCY_H
#define HARNESS_LATENCY_H

#include "harness/session.h"

bool latency_measure(struct session *session);

#endif

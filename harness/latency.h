/* --latency: single calls, warm and as the first of a process, kept as a histogram. */
#pragma once

#include "harness/session.h"

bool latency_measure(struct session *session);

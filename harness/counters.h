/* Counts events per call, after all timing, and explains the counts that are missing. */
#pragma once

#include "harness/session.h"

bool counters_measure(struct session *session);

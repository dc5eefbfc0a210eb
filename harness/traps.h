/* Finds the counters whose reading traps, which only its cost shows. */
#pragma once

#include "harness/session.h"

/* Gives such rows the crossing that they have. It follows the probe, and precedes the timing. */
bool traps_find(struct session *session);

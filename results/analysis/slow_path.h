/*
 * Whether a side is off the fast path. Its rows show that only if they include the clocks, and only
 * as of their probe; the clocksource, the vDSO's presence and doctor.json can show it too.
 */
#pragma once

#include "results/analysis/pair.h"

/* The pair is concluded, and has both sides. */
void slow_path_audit(struct pair *pair);

/* How the monotonic clock and the counter agree between CPUs. */
#pragma once

#include "harness/session.h"

/* In the clocks suite only. What it cannot measure costs no row, and is told in `skew.note`. */
bool skew_measure(struct session *session);

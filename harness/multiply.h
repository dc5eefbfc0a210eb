/* The latency of a multiply, which turns the clock witness into cycles, for each worker and CPU. */
#pragma once

#include "harness/session.h"

/* Measures it wherever a row will run. Unless each is a whole number, the run has no cycles. */
bool multiply_measure(struct session *session);
/* Measures it again after the timing. If it is then another, the run has no cycles. */
bool multiply_confirm(struct session *session);
/* In cycles; 0 in a run without cycles. */
double multiply_cycles(const struct worker *worker, uint32_t cpu);

/* Witnesses: fixed work, timed between batches, that shows what state the core was in. */
#ifndef HARNESS_WORKER_WITNESS_H
#define HARNESS_WORKER_WITNESS_H

#include "harness/worker/protocol.h"
#include "workloads/case.h"

struct wire_witness read_witnesses(enum timer_kind timer, uint32_t passes);

/* The clock and the width witness as timed loops, whose "call" is one pass. */
long multiply_chain(const struct call *unused, uint32_t passes);
long no_op_stream(const struct call *unused, uint32_t passes);

/* Fills in the time and the cycles of one multiply. The timer must be described already. */
void describe_multiply(struct wire_description *description);

#endif

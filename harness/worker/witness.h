/* Witnesses: fixed work, timed between batches, that shows what state the core was in. */
#pragma once

#include "harness/worker/protocol.h"
#include "workloads/workload.h"

struct wire_witness witness_read(enum timer_kind timer, uint32_t passes);

/* The clock and the width witness as timed loops, whose "call" is one pass. */
long witness_multiply_chain(const struct call *unused, uint32_t passes);
long witness_no_op_stream(const struct call *unused, uint32_t passes);

/* Fills in the time of one multiply. The timer must be described already. */
void witness_describe(struct wire_description *description);
void witness_multiply_job(void);

/* Proves that a case takes one page fault, signal or context switch in each operation. */
#pragma once

#include "workloads/call.h"

struct crossing_proof {
    double per_operation; /* NAN where nothing could be counted */
    /* REASON_UNPROVED if that is not about one, and REASON_WORKER_FAULT if the call went wrong. */
    struct obstacle obstacle;
};

/*
 * Counts the crossing that the case declares, if it is one of those three, with a state of its
 * own. The process may have no other partner at work meanwhile.
 */
struct crossing_proof crossing_prove(const struct call *call);

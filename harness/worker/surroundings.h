/* What a wrapper has put around the worker, as far as that bears on the timing. */
#pragma once

#include <stdbool.h>
#include <sys/types.h>

#include "harness/worker/protocol.h"

/* gVisor's uname has this date in every release; only the later ones also name it. */
#define GVISOR_BUILD "#1 SMP Sun Jan 10 15:06:54 PST 2016"
#define GVISOR_RELEASE_END "-gvisor"
#define GVISOR_UNTIED "gVisor does not tie its CPUs to the host's"
/* gVisor's vDSO makes system calls until it has calibrated the counter, over the first second. */
#define GVISOR_CALIBRATED_S 1.5

/* All zero in a worker that the driver started directly. */
extern struct surroundings {
    clockid_t tracer_clock; /* the CPU time of its tracer, or 0 */
    bool is_gvisor;         /* whose CPU numbers and CPU times say nothing of the host's */
} surroundings;

void surroundings_find(void);
bool surroundings_show_gvisor(void);
/* 0 if there is none, or /proc does not show it. */
pid_t surroundings_tracer(void);
/* In gVisor, sets `taken_ticks` in the batches of a visit that ended at the tick `end`. */
void surroundings_infer_losses(struct wire_batch *batches, uint32_t count, uint64_t end);

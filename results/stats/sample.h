/* What a run measured, as the statistics take it. */
#pragma once

#include <stddef.h>
#include <stdint.h>

/* What the witnesses saw on one side of a batch. */
struct witness {
    double cycle_ns;
    double width_ns;
    double window_ns;
    double branch_ns;
};

/* One timed batch. */
struct sample {
    uint32_t row;     /* its position in the result */
    uint32_t process; /* which of the run's workers, counted from 0 */
    uint32_t cpu;
    uint32_t calls;
    uint32_t preempted; /* 1 when the scheduler or the host took the CPU away meanwhile */
    double start_us;
    double elapsed_ns;
    double work_ns;  /* amid a working set: what the same work took without the calls; else 0 */
    double taken_ns; /* for how long; NAN if that was not recorded */
    struct witness before, after;
};

/* A choice of batches, in the order of timing. */
struct samples {
    const struct sample **items;
    size_t count;
};

/* `count` single calls of one row that each took `ns`. */
struct latency {
    uint32_t row;
    uint32_t first; /* 1 for the first call of a fresh process */
    uint32_t count;
    double ns;
};

/* The length of a core cycle during the batch. */
static inline double sample_cycle_ns(const struct sample *sample)
{
    return (sample->before.cycle_ns + sample->after.cycle_ns) / 2;
}

/* Amid a working set, this includes the work that follows a call. */
static inline double sample_call_ns(const struct sample *sample)
{
    return sample->elapsed_ns / sample->calls;
}

static inline double sample_work_ns(const struct sample *sample)
{
    return sample->work_ns / sample->calls;
}

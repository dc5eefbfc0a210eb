/* The counts of one run of `perf stat`, added up over its CPUs, threads and intervals. */
#pragma once

#include <stddef.h>
#include <stdio.h>

#include "results/perf_line.h"

/* What an event's modifiers let it count. PARTIAL is the hypervisor alone, or terms in slashes. */
enum perf_scope { COUNTS_ALL, COUNTS_KERNEL, COUNTS_USER, COUNTS_PARTIAL, PERF_SCOPES };

struct perf_total {
    const char *event; /* as written; NULL if the run lacks it */
    double count;
    bool counted;     /* some line had a figure */
    bool lost;        /* some line had none, though its thread ran */
    size_t intervals; /* that have it */
};

struct perf_run {
    struct perf_total totals[PERF_COUNTERS][PERF_SCOPES];
    double seconds; /* elapsed; 0 only if the run has no count */
};

/* `name` is for messages. False has set fail_message(). */
bool perf_run_read(FILE *file, const char *name, struct perf_run *run);

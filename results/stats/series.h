/* From the visits to one row to its figures. */
#pragma once

#include "results/stats/thinned.h"
#include "results/stats/visit.h"
#include "results/stats/windows.h"

/* What the series of one run, or of one group in it, have in common. */
struct background {
    bool witnessed, has_cycles, guest;
    double taken_share, gap_share;
};

struct series {
    /* The caller sets these, and may change them between two estimates. */
    struct figures *figures; /* all NAN; receives the outcome */
    bool ok, asks_scheduler, sleeps;
    bool follows_scheduler; /* what it executes depends on how long its task has run */
    /* A guest's system call, which costs more on some of the host's threads than on others. */
    bool follows_host_thread;
    double state_error; /* between runs, from state that outlives a worker; a share of the cost */
    uint32_t threads;
    size_t group;

    /* What was measured. */
    struct visit *visits;
    size_t visit_count;
    struct visit_time time;
    struct thinned batches;
    struct windows windows; /* by the exact method, in place of those three */
    bool amid_work; /* its cost is a difference: a working set's work with the calls, and without */

    /* The latest estimate. The choices point into `visits`, so they hold until one is added. */
    struct visits all, quiet;
    struct visits counted; /* those that gave the typical cost */
    enum quality quality;
    size_t long_visits;
    struct estimate seen, minority, excess; /* before any error is assumed; `seen` is typical */
};

/* `all` and `quiet` have been chosen, and the first holds a visit. */
void series_estimate(struct series *series, const struct background *background);
/* For the fixed method: the fastest loop. */
void series_estimate_fixed(struct series *series);
/* Afterwards: what one series costs more than another, by one estimate in `unit`. */
struct added series_paired(const struct series *series, const struct series *reference,
                           enum unit unit);
void series_free(struct series *series);

/* Made-up results whose truth is known, for testing and timing `compare`. */
#pragma once

#include "results/result.h"
#include "results/stats/difference.h"

/* The truth behind one run. Zeroed means a quiet 3 GHz machine, measured without error. */
struct truth {
    double entry_cycles; /* added to every call that enters the kernel */
    double slowdown;     /* the share added to the calls whose case matches `cases` */
    double stall;        /* the share added to their mean alone */
    const char *cases;   /* a pattern; NULL for all */
    double run_noise;    /* standard deviations, as shares: what the run's intervals report, */
    double boot_noise;   /* and what they cannot see */
    double clock_change; /* as a share */
    double floor_change; /* of the width witness, as a share */
    bool hpet;           /* the precise clocks fall back */
    bool old_kernel;     /* no vDSO getrandom */
    double hz;           /* if not 0, the clocks were watched, and the coarse ones tick so */
    enum quality quality;
    bool exact;   /* a cycle is an instruction; only getrandom by the vDSO varies, by run_noise */
    double added; /* instructions, to the calls whose case matches `cases` */
};

/* 96 rows: a system call costs about 600 cycles, a precise clock 90 and a tiny call 12. */
struct result synthetic_result(const struct truth *truth, uint64_t *random);
/* A system call in two runs, among 100 rows. Its rise and each run's error are in percent. */
struct difference synthetic_difference(double rise, double error, double threshold);
/* A standard normal deviate. */
double synthetic_normal(uint64_t *random);

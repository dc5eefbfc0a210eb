/* Experiments on made-up hosts, judged after each pair as `boot --base-kernel` does. */
#pragma once

#include "results/analysis/comparison.h"

/* How a host's boots vary. All are shares of a cost, and the scatters are standard deviations. */
struct world {
    const char *name;
    double scatter;      /* of each row by itself */
    double unevenness;   /* the rows' scatters differ: the scatter of their logarithms */
    double drift, walk;  /* of the host, at each boot */
    double step;         /* of the host, once, between two of the first ten boots */
    double entry_shift;  /* the scatter that all system calls of a boot share */
    double entry_levels; /* they share one of two levels, this far apart */
    double row_levels;   /* a tenth of the rows each take one of two levels, this far apart */
    double spikes;       /* the chance that a row is up to a fifth dearer in a boot */
    double noisy;        /* the chance that a boot is noisy, and up to twice as dear */
    double second;       /* added to the second boot of a pair */
    bool heavy_tails;    /* the rows scatter by Student's t with 3 degrees of freedom */
    bool lone;           /* getppid by system call is the only row, of the usual 96 */
    uint32_t more_cpus;  /* on which every row is measured too */
};

/* Ends with one that has no name. */
extern const struct world worlds[];

struct world_trial {
    const struct world *world;
    double threshold_pct, floor_ns;
    double rise; /* of getppid by system call, as a share */
    uint64_t seed;
};

struct world_outcome {
    enum exit_status status;
    uint32_t pairs;
};

/* Stops when it is settled, or after `most_pairs`. */
struct world_outcome worlds_run_paired(const struct world_trial *trial, uint32_t most_pairs);
/* All of BASE's boots and then all of NEW's, as no experiment, and judged once. */
enum exit_status worlds_run_apart(const struct world_trial *trial, uint32_t boots);
/* Makes a result a boot of an experiment. */
void worlds_mark(struct result *result, int side, uint32_t number, bool first);
/* Judges the sets as they now are, whether or not they were judged before. */
bool worlds_judge_anew(struct comparison *comparison);

/* One side of a comparison: the runs of one configuration, and a row pooled over them. */
#ifndef RESULTS_COMPARE_SIDE_H
#define RESULTS_COMPARE_SIDE_H

#include "results/model.h"

enum { BASE, NEW, SIDES };
enum cost_unit { IN_NS, IN_CYCLES, COST_UNITS };
/* STALLED is a second mean: the typical cost plus the stalls seen in all batches. */
enum statistic { TYPICAL, MEAN, STALLED, STATISTICS };

struct side {
    const struct result **runs; /* ordered so that the runs of one boot are neighbours */
    size_t run_count;
    size_t boot_count;
};

/* The row as one run found it. */
struct reading {
    const struct result *run;
    const struct row *row;
};

struct measure {
    double value;
    double error; /* the standard error; NAN when there is no interval */
    double dof;
    double scatter; /* the standard deviation among the side's draws; NAN with only one */
};

struct pooled_row {
    uint32_t runs;         /* that have the row at all */
    uint32_t ok;           /* that measured it */
    uint32_t user, kernel; /* that saw it stay in user space, and enter the kernel */
    uint32_t draws;        /* behind the figures: boots, or with one boot its runs */
    bool across_boots;     /* whether the draws are boots */
    enum quality quality;
    const struct row *unmeasured; /* a run's row that is not `ok`, if there is one */
    double width_floor, window_floor;
    double taken_share; /* the greatest */
    struct measure cost[COST_UNITS][STATISTICS];
};

/* Orders the runs and counts the boots. */
void side_count_boots(struct side *side);

/* `readings` are in the order of the side's runs; there may be none. */
struct pooled_row pool_row(const struct reading *readings, size_t count);
/* Completes pool_row() for all the rows of a side: makes the errors allow for the scatter. */
void allow_for_scatter(struct pooled_row *const *rows, size_t count);

/* `kernel` if any run entered it: one boot in five on the slow path is a slow path. */
enum entry pooled_entry(const struct pooled_row *row);

#endif

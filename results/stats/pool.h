/* One row's figures, pooled over the runs and boots of one configuration. */
#pragma once

#include <stddef.h>
#include <stdint.h>

#include "results/stats/figures.h"

enum statistic { TYPICAL, MEAN, STATISTICS };

/* The row as one run measured it. */
struct repeat {
    const struct figures *figures;
    enum quality quality;
    uint32_t revision;
    size_t boot;
};

/* Here and in struct pooled, the floats keep it small, since a fleet has millions. */
struct cost {
    double value;
    double error;   /* NAN when there is no interval */
    double scatter; /* the standard deviation among the draws; NAN with only one */
    float dof;
    float lowest; /* the least that any draw may have cost, by its own interval */
};

struct pooled {
    enum quality quality : 3;
    bool across_boots; /* whether the draws are boots */
    bool lost_cpu;     /* in every loop of some run by the fixed method */
    bool count_varies; /* within some run */
    uint32_t draws;    /* behind the figures: boots, or with one boot its runs */
    uint32_t revision; /* of the method; 0 for an import */
    float workers;     /* in all; NAN if not recorded */
    float width_floor, window_floor;
    float taken_share; /* the greatest */
    float gap_share;   /* the mean; 0 if not recorded */
    struct cost cost[UNIT_COUNT][STATISTICS];
};

/* A boot's repeats are adjacent. Noisy ones are left out if any is quiet. None gives NAN. */
struct pooled pool_repeats(const struct repeat *repeats, size_t count);
/* Of those that it leaves out, the noisy one that cost most; or NULL. */
const struct repeat *pool_dearest_left_out(const struct repeat *repeats, size_t count);
/* Then, for all the rows of a configuration: widens their errors to the scatter of the draws. */
void pool_allow_for_scatter(struct pooled *const *rows, size_t count);

static inline struct estimate pool_typical(const struct pooled *pooled, enum unit unit)
{
    const struct cost *cost = &pooled->cost[unit][TYPICAL];
    return estimate_of(cost->value, cost->error, cost->dof);
}

static inline bool pool_is_counted(const struct pooled *pooled)
{
    return pooled->quality == QUALITY_EMULATED &&
           pooled->cost[UNIT_INSTRUCTIONS][TYPICAL].value > 0;
}

/* The core's clock speed, or NAN. */
static inline double pool_ghz(const struct pooled *pooled)
{
    return pooled->cost[UNIT_CYCLES][TYPICAL].value / pooled->cost[UNIT_NS][TYPICAL].value;
}

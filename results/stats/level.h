/* One cost over a series of nights, as levels with steps between them. */
#pragma once

#include "results/stats/difference.h"

/* A night with an undisturbed figure. */
struct level_point {
    const struct pooled *pooled;
    double common; /* the factor by which all system calls were off their level that night, or 1 */
    uint32_t night;
    uint32_t since; /* where it begins a level: the night of the step, which may lack a figure */
    enum unit unit;
    bool barrier; /* it differs in kind from the point before, so it begins a level for certain */
    bool begins;
    bool stray; /* an outlier of a night or two, which is part of no level */
};

/* The first point is a barrier, and all between two barriers have one unit. */
struct levels {
    struct level_point *points;
    size_t count;
    enum statistic statistic;
    double offset; /* keeps a cost near zero positive, so that scatter can be a share of it */
    double reach;  /* a night further off than this share is a stray */
};

struct level_rules {
    struct rules sure; /* a step's bounds clear this margin, */
    double size;       /* and its estimate this share of the cost, */
    double floor_ns, tiny_floor_ns;
};

/* The two levels that meet at the point `at`, by the one statistic. */
struct difference level_difference(const struct levels *levels, size_t at,
                                   const struct rules *rules);
bool level_is_step(const struct levels *levels, size_t at, const struct level_rules *rules);
/* The mean of the points from `from` up to `to`, without strays. */
double level_mean(const struct levels *levels, enum unit unit, size_t from, size_t to);
/* The end of the level that holds the point. */
size_t level_end(const struct levels *levels, size_t at);

/*
 * Puts the last level in `base`, as that statistic in every unit, and widens the error of `next`, a
 * further night, to the scatter between nights.
 */
void level_set_beside(const struct levels *levels, struct pooled *base, struct pooled *next);

static inline const struct cost *level_cost(const struct levels *levels, size_t at)
{
    const struct level_point *point = &levels->points[at];
    return &point->pooled->cost[point->unit][levels->statistic];
}

/* A count that repeats needs no other night to vouch for it. */
static inline bool level_is_exact(const struct levels *levels, size_t at)
{
    return levels->points[at].unit == UNIT_INSTRUCTIONS && level_cost(levels, at)->error == 0;
}

/* What a clock's readings show on the two sides, whatever they cost: its step and their order. */
#pragma once

#include "results/analysis/side.h"

/* What a run may have looked for in a row. */
enum symptom {
    SYMPTOM_COARSE,
    SYMPTOM_BACKWARDS, /* on one CPU */
    SYMPTOM_SKEW,      /* backwards from one CPU to another */
    SYMPTOM_TRAP,      /* of a counter */
    SYMPTOMS
};

/* Counts of runs. The floats keep it small, since a fleet has many. */
struct sighted {
    uint32_t looked, shown;
    float readings; /* that went backwards, in all */
};

struct clock_side {
    struct sighted of[SYMPTOMS];
    /* Of the run that proves a coarser step, or else of the median run. */
    enum step_kind step_kind;
    float step_ns;
    bool stuck;   /* it stood still in some run */
    bool lacking; /* a run did not look for what another run of the pair did */
    bool too_old; /* likewise, because its release could not */
};

struct timekeeping {
    struct clock_side side[SIDES];
    float proved_ns; /* NEW's step is at least this in some run; 0 if none proves a step */
};

/* A clock's row in each of a side's runs that calls it `ok`. */
struct clock_rows {
    const struct row **items;
    size_t count;
};

/* Allocated; NULL if no run looked for anything. */
struct timekeeping *timekeeping_of(const struct clock_rows rows[SIDES]);
/* Whether a step of `ns` exceeds one of `than_ns` by more than runs of one machine differ. */
bool timekeeping_exceeds(double ns, double than_ns);

/* Whether a greater share of NEW's runs than of BASE's shows it. This and the next take NULL. */
static inline bool timekeeping_grew(const struct timekeeping *clock, enum symptom symptom)
{
    if (!clock)
        return false;
    const struct sighted *base = &clock->side[BASE].of[symptom],
                         *new = &clock->side[NEW].of[symptom];
    return side_more_often(base->shown, base->looked, new->shown, new->looked);
}

static inline bool timekeeping_went_back(const struct timekeeping *clock)
{
    return timekeeping_grew(clock, SYMPTOM_BACKWARDS) || timekeeping_grew(clock, SYMPTOM_SKEW);
}

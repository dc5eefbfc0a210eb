/* The one statistic: whether a cost differs from another. Every command that judges calls this. */
#pragma once

#include "results/stats/look.h"
#include "results/stats/paired.h"
#include "results/stats/verdict.h"

/* What the decision needs to know beyond the row's own figures. */
struct rules {
    double threshold; /* as a share of the base */
    double floor_ns;
    size_t rows_judged; /* in the whole comparison, over all hosts */
    bool typical_only;  /* the caller will not use the mean */
    bool same_cpu_model;
    bool asks_scheduler; /* the call costs more when another task is waiting for the CPU */
    bool amid_work;      /* the cost is a difference, which a disturbance can move either way */
    bool cycles_alike;   /* obtained the same way on one CPU model, for a cost that the core sets */
    double accepted_ns, accepted_share; /* the cost that the operator signed off; 0 for none */
    double accepted_instructions;
    const struct paired *paired; /* the row's, if the boots were paired; else NULL */
    bool outside_pairs;          /* NEW is a run that those pairs leave out */
};

/*
 * Why a row is inconclusive. The first three also widen its bounds, but never its estimate.
 * Packed, since a fleet has millions.
 */
enum __attribute__((packed)) doubt {
    DOUBT_NONE,
    DOUBT_NOISY,    /* a side had too few undisturbed batches */
    DOUBT_FLOORS,   /* a side's core was never free, to judge by the witnesses */
    DOUBT_SHARED,   /* another task shared the CPU, and the figure includes what that cost */
    DOUBT_FEW,      /* NEW had too few workers to rule out a dear minority */
    DOUBT_REVISION, /* the sides differ in the method's revision, which may explain the change */
    DOUBT_STALL,    /* the mean seems to have risen past the margin */
    DOUBT_MEAN,     /* it seems not to, but is too unsure */
    DOUBT_WIDE,     /* the bounds reach across the margin */
    DOUBT_BOOTS,    /* the same, because boots differ */
    DOUBT_PAIRS,    /* too few pairs of boots count to give bounds */
    DOUBT_ORDER,    /* the same side booted first in all of them */
    DOUBT_COUNT
};

struct difference {
    double per_ns;                /* units in one of the base's ns; NAN for instructions */
    struct change of[STATISTICS]; /* a mean that a side lacks is NAN throughout */
    enum unit unit;
    enum verdict verdict;
    enum doubt doubt;       /* of an inconclusive verdict */
    enum doubt disturbance; /* NONE, NOISY, FLOORS or SHARED, whatever the verdict */
    bool few_workers;       /* only their number keeps the mean from passing */
    bool has_leeway;        /* a count that varies and has no margin passes unless it surely rose */
    bool across_boots;
    bool base_disturbed : 1, new_disturbed : 1; /* as `disturbance` says */
    bool unbounded : 1;  /* a cost amid work was disturbed, and so proves nothing */
    bool by_mean;        /* the mean decided, against the typical cost */
    bool by_cheapest;    /* the least change is that of NEW's cheapest boot or run */
    uint32_t peers;      /* the hosts whose common change gave the verdict; 0 if its own did */
    uint32_t neighbours; /* the other system calls above which it rose, if that decided */
    struct look look;
};

/* What would settle an inconclusive difference. Both are 0 where nothing within reach would. */
struct remedy {
    double effort;    /* this many times the runs or boots of each side, or more pairs; */
    double threshold; /* or, for a change that is known to lie at the margin, this one in percent */
};

/* Both have a time in ns, or both a count of instructions, which is then the unit. */
struct difference difference_between(const struct pooled *base, const struct pooled *new,
                                     const struct rules *rules);
/* Sets the verdict again, after more evidence has moved the bounds. */
void difference_decide(struct difference *difference);
/* Whether the typical cost is slower or faster, whatever the mean did. */
bool difference_is_clear(const struct difference *difference);
/* Whether a paired difference within one run is more than chance. */
bool difference_added_is_clear(const struct added *added, double floor_ns);
/* Whether it is of two counts that repeat exactly. */
static inline bool difference_is_exact(const struct difference *difference)
{
    return difference->unit == UNIT_INSTRUCTIONS && difference->of[TYPICAL].by.error == 0;
}

/* To the decimals that are stored: 351.166667 less 350.166667 is 1, and not a little more. */
double difference_as_stored(double instructions);
/* Of the mean where that decided, else of the typical cost. */
const struct change *difference_decisive(const struct difference *difference);
/* Whether it is of a varying count with neither margin nor leeway, which more boots cannot pass. */
bool difference_is_out_of_reach(const struct difference *difference);
/* No quieter machine helps a count that varies, so it always has an effort or a threshold. */
struct remedy difference_remedy(const struct difference *difference);

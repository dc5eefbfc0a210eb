/* The decision on one row's timing: intervals in, the verdict and what would settle it out. */
#ifndef RESULTS_COMPARE_TIMING_H
#define RESULTS_COMPARE_TIMING_H

#include "results/compare/side.h"
#include "results/compare/verdict.h"

/* What the decision needs to know beyond the row's own figures. */
struct timing_rules {
    double threshold; /* as a share of the base */
    double floor_ns;
    size_t rows_judged; /* in the whole comparison, over all hosts */
    bool same_cpu_model;
    bool asks_scheduler; /* the call costs more when another task is waiting for the CPU */
    bool cycles_alike;   /* obtained the same way on one CPU model, for a cost that the core sets */
    double accepted_ns, accepted_share; /* the cost that the operator signed off; 0 for none */
};

/* Why a row is inconclusive, or why its interval was widened. */
enum doubt {
    DOUBT_NONE,
    DOUBT_NOISY,  /* a side had too few undisturbed batches */
    DOUBT_FLOORS, /* a side's core was never free, to judge by the witnesses */
    DOUBT_SHARED, /* another task shared the CPU, and the call does the scheduler's accounts */
    DOUBT_STALL,  /* the mean rose, but not beyond doubt */
    DOUBT_WIDE,   /* the interval reaches across the margin */
    DOUBT_BOOTS,  /* the same, because boots differ */
    DOUBT_COUNT
};

/* All in the timing's unit. */
struct change {
    double base, new;
    struct estimate difference; /* without an interval, lo and hi equal the value */
    double error;               /* its standard error, or NAN */
    double margin;
    double accepted;
    bool second_opinion; /* a mean beside which STALLED watches for long stalls */
};

struct timing {
    enum cost_unit unit;
    struct change of[STATISTICS]; /* a mean that a side lacks is NAN throughout */
    enum statistic mean_used;     /* of[MEAN] is that of the two means which rose more surely */
    enum doubt distrust;          /* NONE, NOISY, FLOORS or SHARED, whatever the verdict */
    bool across_boots;
    enum verdict verdict;
    enum doubt doubt; /* of an inconclusive verdict */
    bool by_mean;     /* the mean decided, against the typical cost */
};

/* The chance that one row's interval lies wholly above the truth. */
double row_tail(size_t rows_judged);

/* Both rows have a time in ns. */
struct timing judge_timing(const struct pooled_row *base, const struct pooled_row *new,
                           const struct timing_rules *rules);
/* Sets the verdict from the intervals; for a caller that has changed them. */
void decide_timing(struct timing *timing);

/* How much more data, and what threshold in percent, would settle an inconclusive timing. */
struct remedy {
    double effort;
    double threshold;
};
struct remedy timing_remedy(const struct timing *timing);
/* Says what is in doubt and what would settle it, with no absolute figure. */
char *remedy_text(enum doubt doubt, struct remedy remedy);

#endif

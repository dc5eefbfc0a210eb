/* A visit is the batches of one row on one thread of one worker. The statistics keep only these. */
#pragma once

#include <glib.h>
#include <stdbool.h>

#include "results/stats/figures.h"
#include "results/stats/sample.h"

/* From the coarsest to the finest. */
enum sibling_witness { WITNESS_BRANCH, WITNESS_WINDOW, WITNESS_WIDTH, SIBLING_WITNESSES };

struct visit {
    double start_us;
    float level[TIME_UNITS]; /* what a call costs in clean batches, without stalls */
    float work[TIME_UNITS];  /* how much of that is a working set's work without the call */
    float excess;            /* what stalls add to that, as a share of it */
    float reading[SIBLING_WITNESSES]; /* in cycles; most batches read no more */
    float calls;
    uint32_t process;
    uint32_t moment; /* see struct losses */
    uint32_t batches : 31;
    bool steady : 1; /* most batches were clean: not preempted, at one clock speed, and alike */
};

/* Time that a visit's batches spent, for the figures that leave no disturbance out. */
struct visit_time {
    double calls;      /* of the batches that were not preempted, */
    double usual_ns;   /* their time at their visits' levels, */
    double stalled_ns; /* and what long stalls added */
    double gap_ns;     /* the stalls that the witnesses met, scaled to the batches' time */
};

/* There is at least one batch. Adds to `time`. */
struct visit visit_of(const struct samples *batches, struct visit_time *time);

/* Whether one of its batches went into its level. */
bool visit_uses(const struct visit *visit, const struct sample *batch);

/* How far above its floor a witness may read, as a factor. */
extern const double visit_tolerances[SIBLING_WITNESSES];

/* A choice of visits, in the order of time. `g_auto(auto_visits)` frees it. */
typedef struct visits {
    const struct visit **items;
    size_t count;
} auto_visits;

static inline void visits_free(struct visits *visits)
{
    g_free(visits->items);
    *visits = (struct visits){0};
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(auto_visits, visits_free)

/* Loads the rows of the next groups on other threads: parsing takes most of a fleet's time. */
#pragma once

#include "results/set/group.h"

/* More would mostly wait for the work that is not shared. */
enum { AHEAD_HELPERS = 2 };

typedef struct ahead {
    const struct partition *partition;
    size_t taken;
    GAsyncQueue *queue; /* of the results of the next batch */
    GThread *helpers[AHEAD_HELPERS];
} auto_ahead;

/*
 * Gives the next group of the partition, with its summaries loaded. A result that failed to load
 * has no rows, so that the caller meets its error in turn.
 */
struct subset ahead_take(struct ahead *ahead);
/* Until this returns, the rows of the groups not yet taken belong to the helpers. */
void ahead_finish(struct ahead *ahead);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(auto_ahead, ahead_finish)

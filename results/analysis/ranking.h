/* The conditions of one run, dearest first. All are priced on one row, the yardstick. */
#pragma once

#include "results/analysis/run.h"

struct ranked {
    const char *name;
    /* Its row of the yardstick; or if it has no such row, its first. */
    const struct row *row;
    /* NULL, or a row that it changes far more than the yardstick. */
    const struct row *elsewhere;
    /* 0 unless it surely changes the yardstick. Conditions that overlap share a rank. */
    size_t rank;
    bool shares_rank;
    size_t timed, changed; /* rows */
};

typedef struct ranking {
    const struct row *yardstick; /* under `plain`; NULL if no condition has a price */
    struct ranked *items;
    size_t count;
} auto_ranking;

/* A change under `floor` must be surer to count. */
struct ranking ranking_of(const struct run *run, double floor);
bool ranking_has(const struct ranking *ranking, const struct row *row);
void ranking_free(struct ranking *ranking);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(auto_ranking, ranking_free)

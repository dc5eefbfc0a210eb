/* A folder of results over time: each machine's steps, and the verdict on its newest result. */
#pragma once

#include "results/analysis/history/course.h"
#include "results/analysis/history/newest.h"
#include "results/set/timeline.h"

/* From this night on, costs do not compare with the earlier ones. */
struct history_break {
    uint32_t night;
    const char *key; /* of meta.csv */
};

struct machine_history {
    struct timeline *timeline; /* which the nights' numbers refer to; it may be left empty */
    struct row_steps steps;    /* sorted */
    struct history_break *breaks;
    size_t break_count;
    struct course *courses; /* for each row */
    size_t row_count;
    size_t disturbed_nights; /* that gave no figure for most of the rows that they timed */
    size_t disturbed_rows;   /* likewise */
    bool judged;             /* unless other machines have gone on without it */
    struct newest newest;
};

struct history {
    /* The caller sets these two. */
    enum night_order order;
    struct pair_options options;

    struct logbook book;
    struct timelines timelines;
    struct machine_history *machines; /* for each timeline */
    enum verdict verdict;
};

/* False has set fail_message(): the folder holds no usable result. */
bool history_load(struct history *history, const char *path);
void history_free(struct history *history);

/* What the lapse makes of the verdict; `skipped` for nothing. */
enum verdict history_lapse_verdict(const struct lapse *lapse);

#define EACH_MACHINE(each, history)                                                                \
    for (const struct machine_history *(each) = (history)->machines;                               \
         (each) < (history)->machines + (history)->timelines.count; (each)++)

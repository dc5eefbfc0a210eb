/* Two sets compared: as one pair, or as one pair for each host of a fleet. */
#pragma once

#include "results/analysis/pair.h"

struct comparison {
    /* The caller sets these, and frees the options. Results may lack their rows as yet. */
    struct set sets[SIDES];
    struct pair_options options;
    bool expect_reboot;

    bool fleet;
    struct pair *pairs; /* ordered by host; exactly one unless `fleet` */
    size_t pair_count;
    size_t rows_judged;   /* those with a time on both sides, for which the bounds are widened */
    struct judged judged; /* over all pairs */
    enum verdict verdict;
    size_t unselected[VERDICT_COUNT]; /* the rows that have no part in it, over all pairs */
};

extern const char *const side_names[SIDES];

/* False has set fail_message(): the sets cannot be compared. */
bool comparison_judge(struct comparison *comparison);
/* Whether all that it compares are counts of instructions. */
bool comparison_is_counted(const struct comparison *comparison);
/* Of a judged experiment: whether more boots cannot, or need not, change the exit status. */
bool comparison_is_settled(const struct comparison *comparison);
void comparison_free(struct comparison *comparison);

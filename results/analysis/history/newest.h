/* A machine's newest result, judged by `compare`'s rules against each row's level before it. */
#pragma once

#include "results/analysis/history/row_steps.h"
#include "results/analysis/pair.h"

/* Why it cannot pass, whatever its rows say. */
enum newest_lack {
    NEWEST_LACKS_NOTHING,
    NEWEST_LACKS_EARLIER, /* no result comes before it, so there is no pair */
    NEWEST_LACKS_LEVEL,   /* those before it were measured in another way */
    NEWEST_LACKS_BOOTS,   /* `boot` was to make more */
    NEWEST_LACKS_SERIES,  /* two configurations take turns, so nothing was searched or judged */
};

struct newest {
    struct pair pair;
    enum newest_lack lack;
    const char *configurations; /* those two, in words */
    enum verdict verdict;
};

struct newest_rules {
    struct pair_options options;
    struct rules gate;
    size_t machines_judged;
};

/* The night that speaks for the machine's settings before the newest; there are two or more. */
uint32_t newest_reference(const struct trends *trends);
/* Its results and the reference's have their rows. Adds the rises that are no step as yet. */
struct newest newest_judge(const struct trends *trends, const struct newest_rules *rules,
                           struct row_steps *steps);

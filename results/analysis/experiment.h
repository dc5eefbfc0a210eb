/* Sides that `boot --base-kernel` made: boots in pairs, until the comparison was settled. */
#pragma once

#include "results/analysis/compared.h"
#include "results/stats/paired.h"

/* A standard deviation of the typical cost, in percent, over the timed rows; NAN if unmeasured. */
struct variation {
    double median_pct, largest_pct;
};

struct experiment {
    bool paired;                    /* the sides are the two of one experiment, */
    bool swapped;                   /* and BASE is its side `new` */
    uint32_t pairs;                 /* that have both their boots */
    uint32_t begun;                 /* the highest number of a pair */
    uint32_t boots[SIDES];          /* of those pairs */
    struct variation between_boots; /* of one side, drift included */
    struct variation within_pairs;  /* of NEW less BASE, which is what the bounds rest on */
};

/* Whether the run is a boot of any experiment. */
bool experiment_made(const struct result *run);
struct experiment experiment_of(const struct side sides[SIDES]);
/*
 * For paired sides: the allocated differences of each of `keys`. The sides' rows, which are in the
 * same order, are pooled anew over the pairs that count.
 */
struct paired *experiment_pair_rows(const struct side sides[SIDES], const struct keys *keys,
                                    struct pooled_row *const rows[SIDES]);
/* Sets the variation, once the rows are judged and so have their units. */
void experiment_find_variation(struct experiment *experiment, const struct compared *rows,
                               const struct paired *paired, size_t count);

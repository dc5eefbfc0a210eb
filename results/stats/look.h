/*
 * A comparison that is judged after every pair of boots, and may stop at any. Each look spends a
 * share of the error rates, and the shares of an endless series add up to one.
 */
#pragma once

#include <stdint.h>

#include "results/stats/change.h"

/* Zeroed means the only look, as at two sides that were measured apart. */
struct look {
    uint32_t pairs;       /* behind the row's figures */
    uint32_t rows_judged; /* in the whole comparison */
    uint8_t first;        /* the fewest pairs that give bounds */
    bool one_order;       /* the same side booted first in all, so the order may be the change */
};

static inline bool look_is_repeated(struct look look)
{
    return look.first;
}

/* The pairs that times need before any bounds: 4 for one row, and 7 for a hundred. */
uint8_t look_fewest_pairs(uint32_t rows_judged);
/* Of a repeated look. They are 0 where it gives no bounds. */
struct tails look_tails(struct look look);
/*
 * How many more pairs should bring the bound that decides within `distance` of the estimate; 0 if
 * that is out of reach. With `two_sided`, a pass too is decided by the bounds of an alarm.
 */
uint32_t look_pairs_wanted(struct look look, const struct change *change, double distance,
                           bool two_sided);

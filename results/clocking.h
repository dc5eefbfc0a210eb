/* Whose cost a count of the core's cycles describes. */
#pragma once

#include "results/result.h"

/* Whether the clocksource is a device, which takes the same time at any speed of the core. */
bool clocking_reads_device(const struct result *result);
/* Whether a device sets the row's cost: its own, or the clocksource. */
bool clocking_is_off_core(const struct row *row, bool clocksource_is_device);
/* A sibling belongs to the row if its condition adds one, or its own threads share cores. */
bool clocking_has_sibling(const struct result *result, const struct key *key);
/*
 * Whether two rows of a result differ by their cycles. They differ by their time if a device sets
 * the cost, or if only one has a busy sibling, which may lower the clock's speed.
 */
bool clocking_pairs_in_cycles(const struct result *result, const struct row *row,
                              const struct row *reference);

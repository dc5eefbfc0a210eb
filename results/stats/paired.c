#include "results/stats/paired.h"

#include <glib.h>

/* Goes through a side's runs, and keeps those whose pair is whole. */
struct walk {
    const struct paired_run *next, *end;
    struct repeat *kept;
    size_t kept_count;
};

/* Welford's running mean and sum of squares. */
struct moments {
    double mean, squares;
};

static struct walk walk_of(struct paired_runs runs)
{
    return (struct walk){runs.items, runs.items + runs.count, g_new(struct repeat, runs.count), 0};
}

static struct pooled take_boot(struct walk *walk)
{
    const size_t first = walk->kept_count, boot = walk->next->repeat.boot;
    for (; walk->next < walk->end && walk->next->repeat.boot == boot; walk->next++)
        walk->kept[walk->kept_count++] = walk->next->repeat;
    return pool_repeats(&walk->kept[first], walk->kept_count - first);
}

static void add_pair(struct moments moments[UNIT_COUNT][STATISTICS], uint32_t pairs,
                     struct pooled base, struct pooled new)
{
    for (enum unit unit = 0; unit < UNIT_COUNT; unit++) {
        for (enum statistic statistic = 0; statistic < STATISTICS; statistic++) {
            struct moments *own = &moments[unit][statistic];
            const double by = new.cost[unit][statistic].value - base.cost[unit][statistic].value;
            const double step = by - own->mean;
            own->mean += step / pairs;
            own->squares += step * (by - own->mean);
        }
    }
}

/* Its error is as yet what the runs' own errors imply, which the pairs' scatter can only raise. */
static struct cost cost_of(const struct cost *from, const struct cost *to, double scatter)
{
    return (struct cost){hypot(from->value, to->value) / M_SQRT2, hypot(from->error, to->error),
                         scatter, NAN, NAN};
}

static void describe(struct paired *paired, struct moments moments[UNIT_COUNT][STATISTICS],
                     const struct pooled *base, const struct pooled *new)
{
    const uint32_t pairs = paired->differences.draws;
    for (enum unit unit = 0; unit < UNIT_COUNT; unit++) {
        const struct cost *from = base->cost[unit], *to = new->cost[unit];
        struct cost *costs = paired->differences.cost[unit];
        for (enum statistic statistic = 0; statistic < STATISTICS; statistic++)
            costs[statistic] =
                cost_of(&from[statistic], &to[statistic],
                        pairs > 1 ? sqrt(moments[unit][statistic].squares / (pairs - 1)) : NAN);
        const double between = hypot(from[TYPICAL].scatter / from[TYPICAL].value,
                                     to[TYPICAL].scatter / to[TYPICAL].value);
        paired->between_boots[unit] = pairs > 1 ? between / M_SQRT2 : NAN;
        paired->within_pairs[unit] = costs[TYPICAL].scatter / costs[TYPICAL].value;
    }
}

struct paired paired_pool(struct paired_runs from, struct paired_runs to, struct pooled *base,
                          struct pooled *new)
{
    struct walk before = walk_of(from), after = walk_of(to);
    struct moments moments[UNIT_COUNT][STATISTICS] = {0};
    uint32_t pairs = 0, base_first = 0;
    while (before.next < before.end && after.next < after.end) {
        if (before.next->repeat.boot < after.next->repeat.boot) {
            before.next++;
        } else if (after.next->repeat.boot < before.next->repeat.boot) {
            after.next++;
        } else {
            base_first += before.next->booted_first;
            add_pair(moments, ++pairs, take_boot(&before), take_boot(&after));
        }
    }
    if (pairs) {
        *base = pool_repeats(before.kept, before.kept_count);
        *new = pool_repeats(after.kept, after.kept_count);
    }
    g_free(before.kept);
    g_free(after.kept);
    struct paired paired = {.differences.draws = pairs,
                            .one_order = !base_first || base_first == pairs};
    describe(&paired, moments, base, new);
    return paired;
}

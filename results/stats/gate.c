#include "results/stats/gate.h"

#include "results/stats/constants.h"
#include "results/stats/values.h"

/* Whether the witnesses before `end` read no more than their floors allow. */
static bool is_at_floors(const struct gate *gate, const struct visit *visit,
                         enum sibling_witness end)
{
    bool at_floors = visit->steady;
    for (enum sibling_witness which = 0; which < end; which++)
        at_floors &= visit->reading[which] <= gate->floor[which] * visit_tolerances[which];
    return at_floors;
}

/* Of the visits that the witnesses before this one let pass. */
static struct values sorted_readings(const struct gate *gate, const struct visits *visits,
                                     enum sibling_witness which)
{
    struct values readings = {0};
    for (size_t i = 0; i < visits->count; i++)
        if (is_at_floors(gate, visits->items[i], which))
            values_add(&readings, visits->items[i]->reading[which]);
    values_sort(&readings);
    return readings;
}

static size_t count_up_to(const struct values *sorted, double limit)
{
    size_t count = 0;
    while (count < sorted->count && sorted->items[count] <= limit)
        count++;
    return count;
}

/* The middle of the lowest cluster. A quantile would fail: the core's free share is unknown. */
static double find_floor(const struct values *sorted)
{
    if (sorted->count < FEWEST_WORKERS)
        return NAN;
    return sorted
        ->items[count_up_to(sorted, sorted->items[FEWEST_WORKERS - 1] * (1 + FLOOR_CLUSTER)) / 2];
}

/*
 * Whether more readings lie right at the floor than just above it, as on a free core. If not, the
 * floor is only the low end of the readings beside a sibling.
 */
static bool is_sharp(const struct values *sorted, double floor)
{
    const size_t below = count_up_to(sorted, floor * (1 - FLOOR_SHARPNESS));
    const size_t at = count_up_to(sorted, floor * (1 + FLOOR_SHARPNESS)) - below;
    return 2 * at > count_up_to(sorted, floor * (1 + FLOOR_CLUSTER));
}

void gate_calibrate(struct gate *gate, const struct visits *visits)
{
    for (enum sibling_witness which = 0; which < SIBLING_WITNESSES; which++) {
        g_auto(auto_values) readings = sorted_readings(gate, visits, which);
        const double floor = find_floor(&readings);
        /* A sibling that does the same thing throughout makes a sharp floor too, but a high one. */
        const bool of_sibling = which == WITNESS_WIDTH &&
                                (floor > gate->free_width_limit || !is_sharp(&readings, floor));
        gate->floor[which] = of_sibling ? NAN : floor;
    }
}

bool gate_passes(const struct gate *gate, const struct visit *visit)
{
    return is_at_floors(gate, visit, gate->sibling_wanted ? 0 : SIBLING_WITNESSES);
}

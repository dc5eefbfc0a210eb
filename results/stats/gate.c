#include "results/stats/gate.h"

#include "results/stats/constants.h"
#include "results/stats/values.h"

static struct values sorted_readings(const struct visits *visits, enum sibling_witness which)
{
    struct values readings = {0};
    for (size_t i = 0; i < visits->count; i++)
        if (visits->items[i]->steady)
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
        g_auto(auto_values) readings = sorted_readings(visits, which);
        const double floor = find_floor(&readings);
        /* A sibling that does the same thing throughout makes a sharp floor too, but a high one. */
        const bool of_sibling = which == WITNESS_WIDTH &&
                                (floor > gate->free_width_limit || !is_sharp(&readings, floor));
        gate->floor[which] = of_sibling ? NAN : floor;
    }
}

bool gate_passes(const struct gate *gate, const struct visit *visit)
{
    bool alone = true;
    for (enum sibling_witness which = 0; which < SIBLING_WITNESSES; which++)
        alone &= visit->reading[which] <= gate->floor[which] * visit_tolerances[which];
    return visit->steady && (alone || gate->sibling_wanted);
}

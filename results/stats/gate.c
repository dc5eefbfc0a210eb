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

/* The lowest readings of different workers, in order. One worker visits many rows. */
struct lowest {
    struct {
        double reading;
        uint32_t process;
    } of[FEWEST_WORKERS];
    size_t count;
};

static void note_reading(struct lowest *lowest, double reading, uint32_t process)
{
    size_t place = 0;
    while (place < lowest->count && lowest->of[place].process != process)
        place++;
    if (place == lowest->count && place < FEWEST_WORKERS)
        lowest->of[lowest->count++].reading = INFINITY;
    place = MIN(place, FEWEST_WORKERS - 1);
    if (!(reading < lowest->of[place].reading))
        return;
    for (; place > 0 && reading < lowest->of[place - 1].reading; place--)
        lowest->of[place] = lowest->of[place - 1];
    lowest->of[place].reading = reading;
    lowest->of[place].process = process;
}

/*
 * Of the visits that the witnesses before this one let pass. `reached` is the lowest reading that
 * several workers had, or NAN.
 */
static struct values sorted_readings(const struct gate *gate, const struct visits *visits,
                                     enum sibling_witness which, double *reached)
{
    struct values readings = {0};
    struct lowest lowest = {0};
    for (size_t i = 0; i < visits->count; i++) {
        const struct visit *visit = visits->items[i];
        if (!is_at_floors(gate, visit, which) || isnan(visit->reading[which]))
            continue;
        values_add(&readings, visit->reading[which]);
        note_reading(&lowest, visit->reading[which], visit->process);
    }
    values_sort(&readings);
    *reached = lowest.count == FEWEST_WORKERS ? lowest.of[FEWEST_WORKERS - 1].reading : NAN;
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
static double find_floor(const struct values *sorted, double reached)
{
    return isnan(reached) ? NAN
                          : sorted->items[count_up_to(sorted, reached * (1 + FLOOR_CLUSTER)) / 2];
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
        double reached;
        g_auto(auto_values) readings = sorted_readings(gate, visits, which, &reached);
        const double floor = find_floor(&readings, reached);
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

#include "results/stats/grid.h"

#include <math.h>

#include "results/stats/constants.h"

/* Adds the centre of each run of neighbouring advances, and gives the width of the widest. */
static double find_clusters(const struct values *sorted, struct values *centres)
{
    double widest = 0;
    for (size_t first = 0, end; first < sorted->count; first = end) {
        double sum = sorted->items[first];
        for (end = first + 1;
             end < sorted->count && sorted->items[end] - sorted->items[end - 1] < CLUSTER_GAP_NS;
             end++)
            sum += sorted->items[end];
        if (end - first >= FEWEST_IN_CLUSTER)
            values_add(centres, sum / (double)(end - first));
        widest = fmax(widest, sorted->items[end - 1] - sorted->items[first]);
    }
    return widest;
}

/* Starts from a small gap. Each that is a multiple refines it, so it is exact before the widest. */
static double spacing_of(const struct values *centres)
{
    g_auto(auto_values) gaps = {0};
    for (size_t i = 1; i < centres->count; i++)
        values_add(&gaps, centres->items[i] - centres->items[i - 1]);
    values_sort(&gaps);
    double spacing = gaps.items[gaps.count / 4], length = 0, steps = 0;
    for (size_t i = 0; i < gaps.count; i++) {
        const double multiple = fmax(round(gaps.items[i] / spacing), 1);
        if (fabs(gaps.items[i] / spacing - multiple) > 0.25)
            continue;
        length += gaps.items[i];
        steps += multiple;
        spacing = length / steps;
    }
    return spacing;
}

/* The tolerance covers at most half of all values. */
static bool lie_on_grid(const struct values *advances, double origin, double spacing)
{
    const double tolerance = fmin(GRID_TOLERANCE_NS, spacing / 4);
    size_t near = 0;
    for (size_t i = 0; i < advances->count; i++)
        near += fabs(remainder(advances->items[i] - origin, spacing)) <= tolerance;
    return (double)near >= ON_GRID_SHARE * (double)advances->count;
}

struct grid_fit grid_find(const struct values *sorted)
{
    if (sorted->count < FEWEST_ADVANCES)
        return (struct grid_fit){.spacing = NAN};
    const struct values usual = {sorted->items,
                                 (size_t)(UNINTERRUPTED_SHARE * (double)sorted->count)};
    g_auto(auto_values) centres = {0};
    const double widest = find_clusters(&usual, &centres);
    if (centres.count >= FEWEST_IN_CLUSTER) {
        const double spacing = spacing_of(&centres);
        if (lie_on_grid(&usual, centres.items[centres.count / 2], spacing))
            return (struct grid_fit){.spacing = spacing};
    }
    return (struct grid_fit){NAN, .is_dense = widest >= DENSE_WIDTH_NS};
}

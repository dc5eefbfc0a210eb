#include "results/stats/values.h"

#include <gsl/gsl_sort.h>
#include <gsl/gsl_statistics.h>
#include <math.h>

#include "util/memory.h"

void values_add(struct values *values, double value)
{
    if (!isnan(value))
        *APPEND(values->items, values->count) = value;
}

void values_free(struct values *values)
{
    g_free(values->items);
    *values = (struct values){0};
}

void values_sort(struct values *values)
{
    gsl_sort(values->items, 1, values->count);
}

double values_median(struct values *values)
{
    return values->count ? gsl_stats_median(values->items, 1, values->count) : NAN;
}

double values_quantile(const struct values *sorted, double fraction)
{
    if (!sorted->count)
        return NAN;
    return gsl_stats_quantile_from_sorted_data(sorted->items, 1, sorted->count, fraction);
}

static double item_without(const struct values *sorted, size_t index, double omitted)
{
    return sorted->items[index + (sorted->items[index] >= omitted)];
}

double values_median_without(const struct values *sorted, double omitted)
{
    const size_t count = sorted->count - 1;
    return (item_without(sorted, (count - 1) / 2, omitted) +
            item_without(sorted, count / 2, omitted)) /
           2;
}

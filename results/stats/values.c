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

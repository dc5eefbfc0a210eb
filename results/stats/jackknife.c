#include "results/stats/jackknife.h"

#include <glib.h>
#include <gsl/gsl_statistics.h>

static int by_value(const void *left, const void *right)
{
    const struct observation *a = left, *b = right;
    return (a->value > b->value) - (a->value < b->value);
}

/* JACKKNIFE_BLOCKS leaves out none. NAN if no observation is left. */
static double mean_without(const struct observation *sorted, size_t count, double trimmed,
                           uint32_t left_out)
{
    g_autofree double *kept = g_new(double, count);
    size_t left = 0;
    for (size_t i = 0; i < count; i++)
        if (sorted[i].block != left_out)
            kept[left++] = sorted[i].value;
    return left ? gsl_stats_trmean_from_sorted_data(trimmed, kept, 1, left) : NAN;
}

struct jackknife jackknife_mean(struct observation *observations, size_t count, double trimmed)
{
    if (count)
        qsort(observations, count, sizeof *observations, by_value);
    struct jackknife figure = {.whole =
                                   mean_without(observations, count, trimmed, JACKKNIFE_BLOCKS)};
    bool occupied[JACKKNIFE_BLOCKS] = {0};
    for (size_t i = 0; i < count; i++)
        occupied[observations[i].block] = true;
    for (uint32_t block = 0; block < JACKKNIFE_BLOCKS; block++)
        figure.without[block] =
            occupied[block] ? mean_without(observations, count, trimmed, block) : NAN;
    return figure;
}

static size_t replicates(const struct jackknife *figure, double values[JACKKNIFE_BLOCKS])
{
    size_t count = 0;
    for (size_t block = 0; block < JACKKNIFE_BLOCKS; block++)
        if (!isnan(figure->without[block]))
            values[count++] = figure->without[block];
    return count;
}

static double difference(double a, double b, bool percent)
{
    return percent ? 100 * (a - b) / b : a - b;
}

struct jackknife jackknife_paired(const struct jackknife *a, const struct jackknife *b,
                                  bool percent)
{
    double unused[JACKKNIFE_BLOCKS];
    const bool comparable = replicates(a, unused) > 1 && replicates(b, unused) > 1;
    struct jackknife figure = {.whole = difference(a->whole, b->whole, percent)};
    for (size_t block = 0; block < JACKKNIFE_BLOCKS; block++) {
        const bool in_a = !isnan(a->without[block]), in_b = !isnan(b->without[block]);
        figure.without[block] = comparable && (in_a || in_b)
                                    ? difference(in_a ? a->without[block] : a->whole,
                                                 in_b ? b->without[block] : b->whole, percent)
                                    : NAN;
    }
    return figure;
}

struct estimate jackknife_estimate(const struct jackknife *figure, double independent)
{
    double values[JACKKNIFE_BLOCKS];
    const size_t count = replicates(figure, values);
    const double blocks = (double)count;
    const double block_variance = count > 1 ? gsl_stats_tss(values, 1, count) * (blocks - 1) : NAN;
    return isfinite(block_variance)
               ? estimate_of(figure->whole, sqrt(block_variance / fmin(blocks, independent)),
                             blocks - 1)
               : estimate_bare(figure->whole);
}

#include "results/summary/stats.h"

#include <glib.h>
#include <gsl/gsl_cdf.h>
#include <gsl/gsl_sort.h>
#include <gsl/gsl_statistics.h>
#include <stdlib.h>

static const double trimmed_share = 0.2;
/* An allowance is only an estimate too. */
static const double most_dof = 100;

void sort_values(double *values, size_t count)
{
    gsl_sort(values, 1, count);
}

double quantile(const double *sorted, size_t count, double fraction)
{
    return count ? gsl_stats_quantile_from_sorted_data(sorted, 1, count, fraction) : NAN;
}

double median(double *values, size_t count)
{
    return count ? gsl_stats_median(values, 1, count) : NAN;
}

/* Leaves out one block; TIME_BLOCKS leaves out none. */
typedef double (*estimator)(const struct observation *observations, size_t count,
                            uint32_t left_out);

static double trimmed_mean_without(const struct observation *observations, size_t count,
                                   uint32_t left_out)
{
    double *values = g_malloc0_n(count, sizeof *values);
    size_t kept = 0;
    for (size_t i = 0; i < count; i++)
        if (observations[i].block != left_out)
            values[kept++] = observations[i].value;
    gsl_sort(values, 1, kept);
    const double mean =
        kept ? gsl_stats_trmean_from_sorted_data(trimmed_share, values, 1, kept) : NAN;
    free(values);
    return mean;
}

static double plain_mean_without(const struct observation *observations, size_t count,
                                 uint32_t left_out)
{
    double sum = 0;
    size_t kept = 0;
    for (size_t i = 0; i < count; i++) {
        if (observations[i].block == left_out)
            continue;
        sum += observations[i].value;
        kept++;
    }
    return kept ? sum / (double)kept : NAN;
}

static struct jackknife resample(estimator estimate, const struct observation *observations,
                                 size_t count)
{
    bool occupied[TIME_BLOCKS] = {0};
    for (size_t i = 0; i < count; i++)
        occupied[observations[i].block] = true;
    struct jackknife figure = {.whole = estimate(observations, count, TIME_BLOCKS)};
    for (uint32_t block = 0; block < TIME_BLOCKS; block++)
        figure.without[block] = occupied[block] ? estimate(observations, count, block) : NAN;
    return figure;
}

struct jackknife trimmed_mean(const struct observation *observations, size_t count)
{
    return resample(trimmed_mean_without, observations, count);
}

struct jackknife plain_mean(const struct observation *observations, size_t count)
{
    return resample(plain_mean_without, observations, count);
}

static double difference(double a, double b, bool percent)
{
    return percent ? 100 * (a - b) / b : a - b;
}

struct jackknife paired_difference(const struct jackknife *a, const struct jackknife *b,
                                   bool percent)
{
    const bool comparable = jackknife_blocks(a) > 1 && jackknife_blocks(b) > 1;
    struct jackknife figure = {.whole = difference(a->whole, b->whole, percent)};
    for (size_t block = 0; block < TIME_BLOCKS; block++) {
        const bool in_a = !isnan(a->without[block]), in_b = !isnan(b->without[block]);
        figure.without[block] = comparable && (in_a || in_b)
                                    ? difference(in_a ? a->without[block] : a->whole,
                                                 in_b ? b->without[block] : b->whole, percent)
                                    : NAN;
    }
    return figure;
}

static size_t replicates(const struct jackknife *figure, double values[TIME_BLOCKS])
{
    size_t count = 0;
    for (size_t block = 0; block < TIME_BLOCKS; block++)
        if (!isnan(figure->without[block]))
            values[count++] = figure->without[block];
    return count;
}

size_t jackknife_blocks(const struct jackknife *figure)
{
    double values[TIME_BLOCKS];
    return replicates(figure, values);
}

static double jackknife_variance(const struct jackknife *figure)
{
    double values[TIME_BLOCKS];
    const size_t count = replicates(figure, values);
    return count > 1 ? gsl_stats_tss(values, 1, count) * (double)(count - 1) / (double)count : NAN;
}

double block_scatter(const struct jackknife *figure)
{
    return sqrt(jackknife_variance(figure) * (double)jackknife_blocks(figure));
}

/* Satterthwaite's, rounded down. */
double jackknife_dof(const struct jackknife *figure, double unseen)
{
    const double seen = jackknife_variance(figure);
    if (!isfinite(seen) || !isfinite(unseen))
        return NAN;
    const double growth = unseen > 0 ? 1 + unseen * unseen / seen : 1;
    return floor(fmin((double)(jackknife_blocks(figure) - 1) * growth * growth, most_dof));
}

struct estimate jackknife_interval(const struct jackknife *figure, double unseen)
{
    const double dof = jackknife_dof(figure, unseen);
    const double error = sqrt(jackknife_variance(figure) + unseen * unseen);
    const double reach = !isnan(dof) ? gsl_cdf_tdist_Pinv(0.975, dof) * error : NAN;
    return (struct estimate){figure->whole, figure->whole - reach, figure->whole + reach};
}

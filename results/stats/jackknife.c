#include "results/stats/jackknife.h"

#include <gsl/gsl_statistics.h>

#include "results/stats/values.h"

/* Leaves out one block; TIME_BLOCKS leaves out none. */
typedef double (*estimator)(const struct observation *observations, size_t count,
                            uint32_t left_out);

static double trimmed_mean_without(const struct observation *observations, size_t count,
                                   uint32_t left_out)
{
    g_auto(auto_values) kept = {0};
    for (size_t i = 0; i < count; i++)
        if (observations[i].block != left_out)
            values_add(&kept, observations[i].value);
    values_sort(&kept);
    return kept.count ? gsl_stats_trmean_from_sorted_data(TRIMMED_SHARE, kept.items, 1, kept.count)
                      : NAN;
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

struct jackknife jackknife_trimmed_mean(const struct observation *observations, size_t count)
{
    return resample(trimmed_mean_without, observations, count);
}

struct jackknife jackknife_mean(const struct observation *observations, size_t count)
{
    return resample(plain_mean_without, observations, count);
}

static double difference(double a, double b, bool percent)
{
    return percent ? 100 * (a - b) / b : a - b;
}

struct jackknife jackknife_paired(const struct jackknife *a, const struct jackknife *b,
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

double jackknife_block_scatter(const struct jackknife *figure)
{
    return sqrt(jackknife_variance(figure) * (double)jackknife_blocks(figure));
}

struct estimate jackknife_estimate(const struct jackknife *figure, double assumed)
{
    const double seen = jackknife_variance(figure);
    if (!isfinite(seen) || !isfinite(assumed))
        return estimate_bare(figure->whole);
    /* Satterthwaite's degrees of freedom, with the assumed variance taken as known. */
    const double growth = assumed > 0 ? 1 + assumed * assumed / seen : 1;
    const double dof = (double)(jackknife_blocks(figure) - 1) * growth * growth;
    return estimate_of(figure->whole, sqrt(seen + assumed * assumed), floor(fmin(dof, MOST_DOF)));
}

#include "results/stats/pool.h"

#include <glib.h>
#include <gsl/gsl_cdf.h>

#include "results/stats/constants.h"
#include "results/stats/student.h"

/* Rounded up, the least that an exact count may be would exceed the count. */
static float rounded_down(double value)
{
    const float nearest = (float)value;
    return nearest > value ? nextafterf(nearest, -INFINITY) : nearest;
}

static struct cost one_draw(double value, double error, double dof)
{
    return (struct cost){value, error, NAN, (float)dof,
                         rounded_down(estimate_of(value, error, dof).lo)};
}

static struct cost cost_from(struct estimate stored, double dof)
{
    const struct estimate estimate = estimate_with_error(stored, dof);
    return one_draw(estimate.value, estimate.error, estimate.dof);
}

/*
 * A summary without `workers` has a mean of batches, which one worker can supply and a stall can
 * miss. So the typical cost plus its stalls takes its place. If the mean is surely the higher, the
 * truth is anywhere between the two.
 */
static struct cost mend_old_mean(struct cost mean, struct cost typical, struct estimate stall_pct)
{
    const struct cost stalls = cost_from(stall_pct, TIME_BLOCKS - 1);
    const double value = typical.value * (1 + stalls.value / 100);
    const double error = stalls.error * typical.value / 100;
    if (isnan(error))
        return mean;
    if (estimate_of(mean.value, mean.error, mean.dof).lo > value + error)
        return one_draw(mean.value, hypot(mean.error, (mean.value - value) / 2), mean.dof);
    const double dof =
        student_welch_dof(typical.error * typical.error, typical.dof, error * error, stalls.dof);
    return one_draw(value, hypot(typical.error, error), dof);
}

static struct cost cost_of(const struct repeat *repeat, enum unit unit, enum statistic statistic)
{
    const struct figures *figures = repeat->figures;
    const struct cost typical = cost_from(figures_typical(figures, unit), figures->dof);
    if (statistic == TYPICAL)
        return typical;
    /* A count is a mean already. The fixed method's includes the time lost to other tasks. */
    if (unit == UNIT_INSTRUCTIONS || figures_some_loop_lost_cpu(figures, repeat->quality))
        return one_draw(NAN, NAN, NAN);
    const struct cost mean =
        cost_from(unit == UNIT_NS ? figures->ns_mean : figures->cycles_mean, figures->dof);
    return isnan(figures->workers) ? mend_old_mean(mean, typical, figures->stall_pct) : mean;
}

/* The mean of independent costs, with the error that their own errors imply. */
static struct cost average(const struct cost *parts, size_t count)
{
    if (count == 1)
        return *parts;
    const double n = (double)count;
    /* Offsets from the first, so that equal parts have that very mean and no scatter. */
    double offsets = 0, variance = 0, dof = INFINITY, squares = 0;
    float lowest = INFINITY;
    for (size_t i = 0; i < count; i++) {
        const double own = parts[i].error * parts[i].error;
        offsets += parts[i].value - parts->value;
        dof = student_welch_dof(variance, dof, own, parts[i].dof);
        variance += own;
        lowest = fminf(lowest, parts[i].lowest);
    }
    const double mean = count ? parts->value + offsets / n : NAN;
    for (size_t i = 0; i < count; i++)
        squares += pow(parts[i].value - mean, 2);
    return (struct cost){mean, sqrt(variance) / n, count ? sqrt(squares / (n - 1)) : NAN,
                         (float)dof, isnan(variance) ? NAN : lowest};
}

/* Exact counts that disagree have no error but their scatter. */
static struct cost draw_of_boot(struct cost mean, size_t runs, enum unit unit)
{
    if (unit == UNIT_INSTRUCTIONS && mean.error == 0 && mean.scatter > 0)
        return one_draw(mean.value, mean.scatter / sqrt((double)runs), (double)runs - 1);
    return runs > 1 ? one_draw(mean.value, mean.error, mean.dof) : mean;
}

/* Averages the runs of each boot first, since they share its memory layout. */
static struct cost pool_cost(struct pooled *pooled, const struct repeat *repeats, size_t count,
                             enum unit unit, enum statistic statistic)
{
    g_autofree struct cost *parts = g_new(struct cost, count);
    for (size_t i = 0; i < count; i++)
        parts[i] = cost_of(&repeats[i], unit, statistic);
    pooled->draws = 0;
    for (size_t first = 0, end = 1; first < count; first = end++) {
        while (pooled->across_boots && end < count && repeats[end].boot == repeats[first].boot)
            end++;
        parts[pooled->draws++] =
            draw_of_boot(average(&parts[first], end - first), end - first, unit);
    }
    return average(parts, pooled->draws);
}

static bool has_quiet(const struct repeat *repeats, size_t count)
{
    for (size_t i = 0; i < count; i++)
        if (repeats[i].quality == QUALITY_QUIET)
            return true;
    return false;
}

static double dearest_figure(const struct repeat *repeat)
{
    return fmax(repeat->figures->ns.value, repeat->figures->ns_mean.value);
}

const struct repeat *pool_dearest_left_out(const struct repeat *repeats, size_t count)
{
    const struct repeat *dearest = NULL;
    for (const struct repeat *run = repeats; run < repeats + count; run++)
        if (run->quality == QUALITY_NOISY &&
            (!dearest || dearest_figure(run) > dearest_figure(dearest)))
            dearest = run;
    return has_quiet(repeats, count) ? dearest : NULL;
}

struct pooled pool_repeats(const struct repeat *repeats, size_t count)
{
    const bool any_quiet = has_quiet(repeats, count);
    g_autofree struct repeat *used = g_new(struct repeat, count);
    size_t used_count = 0;
    struct pooled pooled = {0};
    for (size_t i = 0; i < count; i++) {
        if (any_quiet && repeats[i].quality != QUALITY_QUIET)
            continue;
        used[used_count++] = repeats[i];
        pooled.quality = repeats[i].quality;
        pooled.revision = repeats[i].revision;
        pooled.workers += (float)repeats[i].figures->workers;
        pooled.across_boots |= repeats[i].boot != used->boot;
        pooled.lost_cpu |= figures_every_loop_lost_cpu(repeats[i].figures, repeats[i].quality);
        pooled.count_varies |= cost_of(&repeats[i], UNIT_INSTRUCTIONS, TYPICAL).error > 0;
        pooled.taken_share = fmaxf(pooled.taken_share, (float)repeats[i].figures->taken_share);
        pooled.gap_share += fmaxf((float)repeats[i].figures->gap_share, 0);
        pooled.width_floor += (float)repeats[i].figures->width_floor;
        pooled.window_floor += (float)repeats[i].figures->window_floor;
    }
    pooled.gap_share /= (float)used_count;
    pooled.width_floor /= (float)used_count;
    pooled.window_floor /= (float)used_count;
    for (enum unit unit = 0; unit < UNIT_COUNT; unit++)
        for (enum statistic statistic = 0; statistic < STATISTICS; statistic++)
            pooled.cost[unit][statistic] = pool_cost(&pooled, used, used_count, unit, statistic);
    return pooled;
}

/* A row whose cost scatters among its draws. */
struct scattering {
    struct cost *cost;
    uint32_t draws;
    double share;         /* its own scatter, as a share of the cost */
    GSequenceIter *place; /* among the shares of like cost, while it is one of them */
};

static int by_cost(const void *left, const void *right)
{
    const double a = ((const struct scattering *)left)->cost->value,
                 b = ((const struct scattering *)right)->cost->value;
    return (a > b) - (a < b);
}

static int by_share(const void *left, const void *right, G_GNUC_UNUSED void *unused)
{
    const double a = *(const double *)left, b = *(const double *)right;
    return (a > b) - (a < b);
}

static double share_at(GSequence *shares, int position)
{
    return *(const double *)g_sequence_get(g_sequence_get_iter_at_pos(shares, position));
}

/*
 * Two or three draws say little about one row's scatter: they may agree by chance, and Student's t
 * is then too wide for any verdict. So the scatter is taken to be at least what is usual among rows
 * of like cost, whose scatters are `shares` of their costs, and those add some degrees of freedom.
 */
static struct cost with_scatter(struct cost own, uint32_t draws, GSequence *shares)
{
    double dof = draws - 1;
    const int count = g_sequence_get_length(shares);
    if (count > 1) {
        const double median_to_sd = sqrt(dof / gsl_cdf_chisq_Pinv(0.5, dof));
        const double median = (share_at(shares, (count - 1) / 2) + share_at(shares, count / 2)) / 2;
        own.scatter = fmax(own.scatter, median * median_to_sd * own.value);
        dof += fmin(count - 1, MOST_BORROWED_DOF);
    }
    const double error = own.scatter / sqrt(draws);
    return own.error >= error
               ? own
               : (struct cost){own.value, error, own.scatter, (float)dof, own.lowest};
}

/* In the order of cost, the rows of like cost are a window that slides along. */
static void allow_for_scatter_of(struct pooled *const *rows, size_t count, enum unit unit,
                                 enum statistic statistic)
{
    g_autofree struct scattering *sorted = g_new(struct scattering, count);
    struct scattering *end = sorted;
    for (size_t i = 0; i < count; i++) {
        struct cost *cost = &rows[i]->cost[unit][statistic];
        const bool repeats_exactly = unit == UNIT_INSTRUCTIONS && cost->scatter + cost->error == 0;
        if (!isnan(cost->scatter) && cost->value > 0 && !repeats_exactly)
            *end++ = (struct scattering){cost, rows[i]->draws, cost->scatter / cost->value, NULL};
    }
    qsort(sorted, end - sorted, sizeof *sorted, by_cost);
    g_autoptr(GSequence) shares = g_sequence_new(NULL);
    for (struct scattering *row = sorted, *low = sorted, *high = sorted; row < end; row++) {
        for (; high < end && high->cost->value < row->cost->value * SIMILAR_COST; high++)
            high->place = g_sequence_insert_sorted(shares, &high->share, by_share, NULL);
        for (; low < high && low->cost->value * SIMILAR_COST <= row->cost->value; low++)
            g_sequence_remove(low->place);
        *row->cost = with_scatter(*row->cost, row->draws, shares);
    }
}

void pool_allow_for_scatter(struct pooled *const *rows, size_t count)
{
    for (enum unit unit = 0; unit < UNIT_COUNT; unit++)
        for (enum statistic statistic = 0; statistic < STATISTICS; statistic++)
            allow_for_scatter_of(rows, count, unit, statistic);
}

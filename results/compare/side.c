#include "results/compare/side.h"

#include <gsl/gsl_cdf.h>
#include <gsl/gsl_statistics_double.h>
#include <stdlib.h>
#include <string.h>

#include "results/compare/machine.h"
#include "results/compare/student.h"
#include "results/meta.h"
#include "results/summary/stats.h"

/* The intervals of summary.csv are two-sided, at 95%. */
#define SUMMARY_TAIL 0.025
/* Rows whose costs are within this factor are taken to scatter alike from boot to boot. */
#define SIMILAR_COST 2.0
/* The degrees of freedom that such rows can lend: few, since they also move together. */
#define MOST_BORROWED_DOF 6.0

static int by_boot(const void *left, const void *right)
{
    const struct result *a = *(const struct result *const *)left;
    const struct result *b = *(const struct result *const *)right;
    const int order = strcmp(meta_get(a, "boot_hash"), meta_get(b, "boot_hash"));
    return order ? order : (a > b) - (a < b);
}

void side_count_boots(struct side *side)
{
    if (side->run_count > 1)
        qsort(side->runs, side->run_count, sizeof(const struct result *), by_boot);
    side->boot_count = 0;
    for (size_t i = 0; i < side->run_count; i++)
        side->boot_count += i == 0 || !same_boot(side->runs[i - 1], side->runs[i]);
}

static struct measure measure_from(const struct estimate *estimate, double dof)
{
    const double error = fabs(estimate->hi - estimate->lo) / 2 / critical_t(SUMMARY_TAIL, dof);
    return (struct measure){estimate->value, error, dof, NAN};
}

static struct measure measure_of(const struct row *row, enum cost_unit unit,
                                 enum statistic statistic)
{
    const struct figures *figures = &row->figures;
    const double dof = figures->dof > 0 ? figures->dof : INFINITY;
    if (statistic == MEAN)
        return measure_from(unit == IN_NS ? &figures->ns_mean : &figures->cycles_mean, dof);
    const struct measure typical =
        measure_from(unit == IN_NS ? &figures->ns : &figures->cycles, dof);
    if (statistic == TYPICAL)
        return typical;
    const struct measure stalls = measure_from(&figures->stall_pct, TIME_BLOCKS - 1);
    const double error = stalls.error * typical.value / 100;
    return (struct measure){
        typical.value * (1 + stalls.value / 100), hypot(typical.error, error),
        welch_dof(typical.error * typical.error, dof, error * error, stalls.dof), NAN};
}

/* The mean of independent measures, with the error that their own intervals imply. */
static struct measure average(const struct measure *parts, size_t count)
{
    double sum = 0, variance = 0, dof = INFINITY;
    for (size_t i = 0; i < count; i++) {
        const double own = parts[i].error * parts[i].error;
        sum += parts[i].value;
        dof = welch_dof(variance, dof, own, parts[i].dof);
        variance += own;
    }
    const double n = (double)count;
    double squares = 0;
    for (size_t i = 0; i < count; i++)
        squares += pow(parts[i].value - sum / n, 2);
    return (struct measure){sum / n, sqrt(variance) / n, dof,
                            count > 1 ? sqrt(squares / (n - 1)) : NAN};
}

static size_t end_of_boot(const struct reading *readings, size_t first, size_t count)
{
    size_t end = first + 1;
    while (end < count && same_boot(readings[first].run, readings[end].run))
        end++;
    return end;
}

static void pool_costs(struct pooled_row *pooled, const struct reading *readings, size_t count)
{
    struct measure *parts = g_malloc0_n(count, sizeof *parts);
    pooled->across_boots = end_of_boot(readings, 0, count) < count;
    for (enum cost_unit unit = 0; unit < COST_UNITS; unit++) {
        for (enum statistic statistic = 0; statistic < STATISTICS; statistic++) {
            for (size_t i = 0; i < count; i++)
                parts[i] = measure_of(readings[i].row, unit, statistic);
            pooled->draws = 0;
            for (size_t first = 0, end; first < count; first = end) {
                end = pooled->across_boots ? end_of_boot(readings, first, count) : first + 1;
                parts[pooled->draws++] = average(&parts[first], end - first);
            }
            pooled->cost[unit][statistic] = average(parts, pooled->draws);
        }
    }
    free(parts);
}

struct pooled_row pool_row(const struct reading *readings, size_t count)
{
    struct pooled_row pooled = {.runs = (uint32_t)count};
    bool any_quiet = false;
    for (size_t i = 0; i < count; i++)
        any_quiet |=
            readings[i].row->status == STATUS_OK && readings[i].row->quality == QUALITY_QUIET;

    struct reading *used = g_malloc0_n(count + 1, sizeof *used);
    size_t used_count = 0;
    for (size_t i = 0; i < count; i++) {
        const struct row *row = readings[i].row;
        if (row->status != STATUS_OK) {
            pooled.unmeasured = row;
            continue;
        }
        pooled.ok++;
        pooled.user += row->entry == ENTRY_USER;
        pooled.kernel += row->entry == ENTRY_KERNEL;
        /* A noisy run would only spoil the quiet ones. */
        if (any_quiet && row->quality != QUALITY_QUIET)
            continue;
        used[used_count++] = readings[i];
        pooled.quality = result_is_emulated(readings[i].run) ? QUALITY_EMULATED : row->quality;
        pooled.taken_share = fmax(pooled.taken_share, row->figures.taken_share);
        pooled.width_floor += row->figures.width_floor;
        pooled.window_floor += row->figures.window_floor;
    }
    if (used_count) {
        pooled.width_floor /= (double)used_count;
        pooled.window_floor /= (double)used_count;
        pool_costs(&pooled, used, used_count);
    } else {
        const struct measure none = {NAN, NAN, NAN, NAN};
        for (enum cost_unit unit = 0; unit < COST_UNITS; unit++)
            for (enum statistic statistic = 0; statistic < STATISTICS; statistic++)
                pooled.cost[unit][statistic] = none;
    }
    free(used);
    return pooled;
}

/*
 * Two or three boots say little about one row's scatter: they may agree by luck, and Student's t
 * is then too wide for any verdict. So the scatter is taken to be at least what is usual among rows
 * of like cost, and those rows add a few degrees of freedom.
 */
static struct measure with_scatter(struct measure own, uint32_t draws, double *shares, size_t count)
{
    double dof = draws - 1;
    if (count > 1) {
        const double median_to_sd = sqrt(dof / gsl_cdf_chisq_Pinv(0.5, dof));
        const double usual = gsl_stats_median(shares, 1, count) * median_to_sd * own.value;
        own.scatter = fmax(own.scatter, usual);
        dof += fmin((double)count - 1, MOST_BORROWED_DOF);
    }
    const double error = own.scatter / sqrt(draws);
    return own.error >= error ? own : (struct measure){own.value, error, dof, own.scatter};
}

static void allow_for_scatter_of(struct pooled_row *const *rows, size_t count, enum cost_unit unit,
                                 enum statistic statistic)
{
    struct measure *before = g_malloc0_n(count, sizeof *before);
    double *shares = g_malloc0_n(count, sizeof *shares);
    for (size_t i = 0; i < count; i++)
        before[i] = rows[i]->cost[unit][statistic];
    for (size_t i = 0; i < count; i++) {
        if (isnan(before[i].scatter))
            continue;
        size_t similar = 0;
        for (size_t j = 0; j < count; j++)
            if (!isnan(before[j].scatter) && before[j].value < before[i].value * SIMILAR_COST &&
                before[i].value < before[j].value * SIMILAR_COST)
                shares[similar++] = before[j].scatter / before[j].value;
        rows[i]->cost[unit][statistic] = with_scatter(before[i], rows[i]->draws, shares, similar);
    }
    free(before);
    free(shares);
}

void allow_for_scatter(struct pooled_row *const *rows, size_t count)
{
    for (enum cost_unit unit = 0; unit < COST_UNITS && count; unit++)
        for (enum statistic statistic = 0; statistic < STATISTICS; statistic++)
            allow_for_scatter_of(rows, count, unit, statistic);
}

enum entry pooled_entry(const struct pooled_row *row)
{
    return row->kernel ? ENTRY_KERNEL : row->user ? ENTRY_USER : ENTRY_UNKNOWN;
}

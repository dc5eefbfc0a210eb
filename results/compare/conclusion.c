/* What a pair's rows say together: its verdict, its clock speed, and a shift of kernel entry. */
#include <gsl/gsl_statistics_double.h>
#include <stdlib.h>

#include "results/compare/comparison.h"

/* Rows share a shift when their changes are within this share of the median change. */
#define SHIFT_TOLERANCE 0.3
enum { FEWEST_SHIFTED_ROWS = 4 };

static double base_ghz(const struct compared_row *row)
{
    return row->side[BASE].cost[IN_CYCLES][TYPICAL].value /
           row->side[BASE].cost[IN_NS][TYPICAL].value;
}

double pair_clock_ghz(const struct pair *pair, int side)
{
    double *speeds = g_malloc0_n(pair->row_count + 1, sizeof *speeds);
    size_t count = 0;
    for (size_t i = 0; i < pair->row_count; i++) {
        const struct pooled_row *row = &pair->rows[i].side[side];
        const double ghz = row->cost[IN_CYCLES][TYPICAL].value / row->cost[IN_NS][TYPICAL].value;
        if (row->quality == QUALITY_QUIET && isfinite(ghz) && ghz > 0)
            speeds[count++] = ghz;
    }
    const double median = count ? gsl_stats_median(speeds, 1, count) : NAN;
    free(speeds);
    return median;
}

double median_percent(const struct pair *pair, bool kernel)
{
    double *changes = g_malloc0_n(pair->row_count + 1, sizeof *changes);
    size_t count = 0;
    for (size_t i = 0; i < pair->row_count; i++) {
        const double percent = row_percent(&pair->rows[i], TYPICAL).value;
        if (!isnan(percent) && enters_kernel(&pair->rows[i]) == kernel)
            changes[count++] = percent;
    }
    const double median = count ? gsl_stats_median(changes, 1, count) : NAN;
    free(changes);
    return median;
}

static bool is_kernel_row(const struct compared_row *row, enum cost_unit unit)
{
    return row->timed && row->timing.unit == unit && enters_kernel(row) &&
           row->timing.of[TYPICAL].base > 0;
}

static double change_of(const struct compared_row *row)
{
    return row->timing.of[TYPICAL].difference.value;
}

static double change_in_ns(const struct compared_row *row)
{
    return change_of(row) / (row->timing.unit == IN_CYCLES ? base_ghz(row) : 1);
}

static double change_as_share(const struct compared_row *row)
{
    return change_of(row) / row->timing.of[TYPICAL].base;
}

static double kernel_median(const struct pair *pair, enum cost_unit unit,
                            double (*figure)(const struct compared_row *))
{
    double *figures = g_malloc0_n(pair->row_count, sizeof *figures);
    size_t count = 0;
    for (size_t i = 0; i < pair->row_count; i++)
        if (is_kernel_row(&pair->rows[i], unit))
            figures[count++] = figure(&pair->rows[i]);
    const double median = gsl_stats_median(figures, 1, count);
    free(figures);
    return median;
}

static bool is_near(const struct compared_row *row, const struct entry_shift *shift)
{
    return is_kernel_row(row, shift->unit) &&
           fabs(change_of(row) - shift->change) <= SHIFT_TOLERANCE * fabs(shift->change);
}

static bool confirms(const struct compared_row *row, const struct entry_shift *shift)
{
    if (!is_near(row, shift) || row->timing.by_mean)
        return false;
    if (shift->change < 0)
        return row->verdict == VERDICT_FASTER;
    return row->verdict == VERDICT_SLOWER || row->verdict == VERDICT_ACCEPTED;
}

static void find_entry_shift(struct pair *pair)
{
    size_t in_unit[COST_UNITS] = {0};
    for (size_t i = 0; i < pair->row_count; i++)
        in_unit[pair->rows[i].timing.unit] +=
            is_kernel_row(&pair->rows[i], pair->rows[i].timing.unit);
    struct entry_shift shift = {.unit = in_unit[IN_CYCLES] >= in_unit[IN_NS] ? IN_CYCLES : IN_NS};
    shift.kernel_rows = in_unit[shift.unit];
    if (shift.kernel_rows < FEWEST_SHIFTED_ROWS)
        return;
    shift.change = kernel_median(pair, shift.unit, change_of);
    size_t confirmed = 0;
    for (size_t i = 0; i < pair->row_count; i++) {
        shift.rows += is_near(&pair->rows[i], &shift);
        confirmed += confirms(&pair->rows[i], &shift);
    }
    if (confirmed < FEWEST_SHIFTED_ROWS || 2 * shift.rows <= shift.kernel_rows)
        return;
    shift.change_ns = kernel_median(pair, shift.unit, change_in_ns);
    shift.share = kernel_median(pair, shift.unit, change_as_share);
    /* When calls in user space moved much as these did, the cause is not kernel entry. */
    if (median_percent(pair, false) / 100 / shift.share > 0.5)
        return;
    for (size_t i = 0; i < pair->row_count; i++)
        pair->rows[i].shares_shift = confirms(&pair->rows[i], &shift);
    pair->shift = shift;
}

/* A row that is merely listed goes last, whatever its verdict. */
static int rank_of(const struct pair *pair, const struct compared_row *row)
{
    return row_status(pair, row) == verdict_status(row->verdict) ? (int)row->verdict
                                                                 : VERDICT_COUNT;
}

static void order_rows(struct pair *pair)
{
    pair->order = g_malloc0_n(pair->row_count + 1, sizeof *pair->order);
    size_t count = 0;
    for (int rank = 0; rank <= VERDICT_COUNT; rank++)
        for (size_t i = 0; i < pair->row_count; i++)
            if (rank_of(pair, &pair->rows[i]) == rank)
                pair->order[count++] = i;
}

void conclude_pair(struct pair *pair)
{
    find_entry_shift(pair);
    order_rows(pair);
    pair->verdict = VERDICT_SKIPPED;
    size_t in_unit[COST_UNITS] = {0};
    for (size_t i = 0; i < pair->row_count; i++) {
        const struct compared_row *row = &pair->rows[i];
        in_unit[row->timing.unit] += row->timed;
        pair->counts[row->verdict]++;
        if (rank_of(pair, row) < (int)pair->verdict)
            pair->verdict = row->verdict;
    }
    pair->unit = in_unit[IN_CYCLES] > in_unit[IN_NS] ? IN_CYCLES : IN_NS;
    for (size_t i = 0; i < pair->objection_count; i++)
        if (pair->objections[i].verdict < pair->verdict)
            pair->verdict = pair->objections[i].verdict;
}

/*
 * Between two runs all system calls move together, as when a guest lands on other threads of its
 * host. That widens every interval, but it cannot make one call rise above the rest.
 */
#include <gsl/gsl_statistics_double.h>
#include <stdlib.h>

#include "results/compare/comparison.h"
#include "results/compare/student.h"

enum { FEWEST_NEIGHBOURS = 8 };
/* As a share of the cost: neighbours that agree better than this do so by luck. */
#define LEAST_SCATTER 0.001
/* A common change of more standard errors than this is real. */
#define NOISE_ERRORS 2.0

/* What the system calls that shared a row's workers did, all in cycles. */
struct common_change {
    double change, scatter, error;
    size_t rows;
};

static bool is_sound_system_call(const struct compared_row *row)
{
    return row->timed && enters_kernel(row) && row->timing.unit == IN_CYCLES &&
           row->timing.distrust == DOUBT_NONE && !row->timing.across_boots &&
           !isnan(row->timing.of[TYPICAL].error);
}

static struct common_change change_beside(const struct pair *pair, const struct compared_row *row)
{
    double *changes = g_malloc0_n(3 * pair->row_count, sizeof *changes);
    double *errors = changes + pair->row_count, *work = errors + pair->row_count;
    struct common_change common = {0};
    for (const struct compared_row *other = pair->rows; other < pair->rows + pair->row_count;
         other++) {
        if (other == row || !is_sound_system_call(other) ||
            !key_shares_workers(other->key, row->key))
            continue;
        changes[common.rows] = other->timing.of[TYPICAL].difference.value;
        errors[common.rows++] = other->timing.of[TYPICAL].error;
    }
    if (common.rows) {
        common.scatter = gsl_stats_mad(changes, 1, common.rows, work);
        common.change = gsl_stats_median(changes, 1, common.rows);
        common.error = gsl_stats_median(errors, 1, common.rows);
    }
    free(changes);
    return common;
}

/* The least by which the row rose. The others' fall counts only as far as it may be noise. */
static double least_rise(const struct change *own, const struct common_change *common,
                         size_t rows_judged)
{
    const double scatter = fmax(common->scatter, LEAST_SCATTER * own->base);
    const double unshared_variance =
        fmax(0, own->error * own->error - common->error * common->error);
    const double reach = critical_t(row_tail(rows_judged), (double)common->rows - 1) *
                         sqrt(scatter * scatter + unshared_variance);
    const double shared = fmax(common->change, -NOISE_ERRORS * common->error);
    return own->difference.value - fmax(shared + reach, 0);
}

void consult_neighbours(struct pair *pair, size_t rows_judged)
{
    for (struct compared_row *row = pair->rows; row < pair->rows + pair->row_count; row++) {
        struct change *own = &row->timing.of[TYPICAL];
        if (row->verdict != VERDICT_INCONCLUSIVE || !is_sound_system_call(row) ||
            own->difference.value <= own->margin)
            continue;
        const struct common_change common = change_beside(pair, row);
        if (common.rows < FEWEST_NEIGHBOURS)
            continue;
        const double rise = least_rise(own, &common, rows_judged);
        if (rise <= fmax(own->margin, own->accepted))
            continue;
        own->difference.lo = rise;
        decide_timing(&row->timing);
        row->verdict = row->timing.verdict;
        row->neighbours = (uint32_t)common.rows;
    }
}

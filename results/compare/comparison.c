#include "results/compare/comparison.h"

#include <stdlib.h>

#include "results/meta.h"

bool compare_trees(struct comparison *comparison)
{
    if (!pair_hosts(comparison))
        return false;
    for (size_t i = 0; i < comparison->pair_count; i++) {
        struct pair *pair = &comparison->pairs[i];
        if (!match_rows(pair))
            return comparison->fleet && fail("host %s: %s", pair->host, fail_message());
        for (size_t r = 0; r < pair->row_count; r++)
            comparison->rows_judged += pair->rows[r].timed;
    }
    for (size_t i = 0; i < comparison->pair_count; i++)
        judge_rows(&comparison->pairs[i], comparison);
    consult_peers(comparison);
    comparison->verdict = VERDICT_SKIPPED;
    for (size_t i = 0; i < comparison->pair_count; i++) {
        if (!comparison->pairs[i].has_peers)
            consult_neighbours(&comparison->pairs[i], comparison->rows_judged);
        conclude_pair(&comparison->pairs[i]);
        if (comparison->pairs[i].verdict < comparison->verdict)
            comparison->verdict = comparison->pairs[i].verdict;
    }
    if (comparison->fleet)
        group_hosts(comparison);
    return true;
}

void comparison_free(struct comparison *comparison)
{
    for (size_t i = 0; i < comparison->group_count; i++) {
        free(comparison->groups[i].cause);
        free(comparison->groups[i].pairs);
    }
    for (size_t i = 0; i < comparison->pair_count; i++) {
        struct pair *pair = &comparison->pairs[i];
        free(pair->side[BASE].runs);
        free(pair->side[NEW].runs);
        free(pair->objections);
        free(pair->differences.items);
        free(pair->rows);
        free(pair->order);
    }
    free(comparison->groups);
    free(comparison->pairs);
    tree_free(&comparison->trees[BASE]);
    tree_free(&comparison->trees[NEW]);
    *comparison = (struct comparison){0};
}

const struct result *pair_result(const struct pair *pair, int side)
{
    return pair->side[side].run_count ? pair->side[side].runs[0] : NULL;
}

const char *pair_cpu_model(const struct pair *pair)
{
    const struct result *result = pair_result(pair, pair_result(pair, NEW) ? NEW : BASE);
    return result ? meta_get(result, "cpu.model") : "";
}

enum exit_status row_status(const struct pair *pair, const struct compared_row *row)
{
    return row->verdict == VERDICT_MISSING && pair->imported ? EXIT_FINE
                                                             : verdict_status(row->verdict);
}

bool enters_kernel(const struct compared_row *row)
{
    return g_str_equal(row->key->on[AXIS_PATH], "syscall") ||
           (row->side[BASE].kernel && !row->side[BASE].user && row->side[NEW].kernel &&
            !row->side[NEW].user);
}

enum cost_unit row_unit(const struct pair *pair, const struct compared_row *row)
{
    if (row->timed)
        return row->timing.unit;
    const struct pooled_row *measured = &row->side[row->side[BASE].ok ? BASE : NEW];
    return measured->ok && isnan(measured->cost[pair->unit][TYPICAL].value) ? IN_NS : pair->unit;
}

double row_cost(const struct pair *pair, const struct compared_row *row, int side,
                enum statistic statistic)
{
    const struct pooled_row *pooled = &row->side[side];
    if (row->timed && statistic == MEAN)
        statistic = row->timing.mean_used;
    return pooled->quality == QUALITY_EMULATED ? NAN
                                               : pooled->cost[row_unit(pair, row)][statistic].value;
}

struct estimate row_change(const struct compared_row *row, enum statistic statistic)
{
    const struct change *change = &row->timing.of[statistic];
    if (!row->timed)
        return (struct estimate){NAN, NAN, NAN};
    return !isnan(change->error) ? change->difference
                                 : (struct estimate){change->difference.value, NAN, NAN};
}

struct estimate row_percent(const struct compared_row *row, enum statistic statistic)
{
    const struct change *change = &row->timing.of[statistic];
    if (!row->timed || !(change->base > 0))
        return (struct estimate){NAN, NAN, NAN};
    /* Far past the margin, the base's own error counts as many times over as the cost has grown. */
    const double growth = fmax(1, (change->new - change->margin) / change->base);
    const double base_error = row->side[BASE].cost[row->timing.unit][statistic].error;
    const double stretch =
        fmax(1, sqrt(1 + (growth * growth - 1) * pow(base_error / change->error, 2)));
    const struct estimate by = row_change(row, statistic);
    const double scale = 100 / change->base;
    return (struct estimate){by.value * scale, (by.value - (by.value - by.lo) * stretch) * scale,
                             (by.value + (by.hi - by.value) * stretch) * scale};
}

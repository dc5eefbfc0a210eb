#include "results/analysis/contrast.h"

#include "results/analysis/addition.h"
#include "results/analysis/pair.h"
#include "results/counts.h"
#include "results/stats/constants.h"
#include "results/working_set.h"

static struct pooled pooled_alone(const struct row *row, double inflation)
{
    struct figures figures = row->figures;
    figures.ns = estimate_scaled(figures.ns, 1 / inflation);
    return pool_repeats(&(struct repeat){&figures, .quality = QUALITY_QUIET}, 1);
}

static bool differ(const struct row *a, const struct row *b, struct rules rules)
{
    if (!row_is_real(a) || !row_is_real(b))
        return addition_of_counts_is_clear(a, b);
    if (!estimate_has_interval(a->figures.ns) || !estimate_has_interval(b->figures.ns))
        rules.threshold = UNLIKE_THRESHOLD_PCT / 100;
    /* Neither is the earlier one, so the margin is a share of the cheaper. */
    const struct row *cheaper = a->figures.ns.value < b->figures.ns.value ? a : b;
    const struct row *dearer = cheaper == a ? b : a;
    /* Noise only adds, so it can explain the gap only on the dearer side. */
    const struct pooled low = pooled_alone(cheaper, 1);
    const struct pooled high = pooled_alone(dearer, row_is_disturbed(dearer) ? SIBLING_FACTOR : 1);
    const struct difference difference = difference_between(&low, &high, &rules);
    return difference.of[TYPICAL].by.value > 0 && difference_is_clear(&difference);
}

bool contrast_rows(const struct row *base, const struct row *other)
{
    return differ(base, other, (struct rules){PRICE_THRESHOLD_PCT / 100, .rows_judged = 1});
}

static bool have_cycles(const struct row *a, const struct row *b)
{
    return a->quality == QUALITY_QUIET && b->quality == QUALITY_QUIET &&
           a->figures.cycles.value > 0 && b->figures.cycles.value > 0;
}

bool contrast_rows_by_cycles(const struct row *base, const struct row *other)
{
    if (!row_is_real(base) || !row_is_real(other) || !have_cycles(base, other))
        return contrast_rows(base, other);
    const struct pooled from = pooled_alone(base, 1), to = pooled_alone(other, 1);
    const struct rules rules = {PRICE_THRESHOLD_PCT / 100, .rows_judged = 1, .typical_only = true,
                                .cycles_alike = true};
    const struct difference difference = difference_between(&from, &to, &rules);
    return difference_is_clear(&difference);
}

bool contrast_rows_much(const struct run *run, const struct row *base, const struct row *other,
                        double floor)
{
    return differ(base, other,
                  (struct rules){DEFAULT_THRESHOLD_PCT / 100, floor, .rows_judged = run->timed});
}

bool contrast_condition(const struct run *run, const struct row *row, double floor)
{
    if (!row_is_real(row))
        return addition_of_counts_is_clear(run_plain(run, row), row);
    /* A busy sibling slows the work as well, and more so around a call. */
    if (row->quality == QUALITY_NOISY && working_set_of(&row->key).size)
        return false;
    return difference_added_is_clear(&row->figures.added, floor);
}

static bool are_alike(const struct run *a, const struct run *b, const struct key *key)
{
    return a->measure == b->measure &&
           (a->measure != MEASURE_INSTRUCTIONS || !counts_unlike(a->result, b->result, key));
}

bool contrast_compares(const struct run *a, const struct run *b, struct key key)
{
    return row_has_cost(run_find(a, key)) && row_has_cost(run_find(b, key)) &&
           are_alike(a, b, &key);
}

/* As `compare --floor FLOOR` does. */
static struct pair compare_typical(struct subset base, struct subset other, double floor_ns)
{
    return pair_compare(base, other, &(struct pair_options){NAN, floor_ns, .typical_only = true});
}

static struct keys differing_counts(const struct run *base, const struct run *other)
{
    struct keys differing = {0};
    EACH_ROW (row, other->result)
        if (contrast_compares(base, other, row->key) &&
            addition_of_counts_is_clear(run_find(base, row->key), row))
            keys_add(&differing, row->key);
    return differing;
}

struct keys contrast_results(const struct run *base, const struct run *other, double floor_ns)
{
    if (base->measure != MEASURE_TIME || other->measure != MEASURE_TIME)
        return differing_counts(base, other);
    const struct result *from = base->result, *to = other->result;
    struct pair pair =
        compare_typical((struct subset){&from, 1}, (struct subset){&to, 1}, floor_ns);
    struct keys differing = {0};
    for (size_t i = 0; i < pair.row_count; i++)
        if (pair.rows[i].timed && difference_is_clear(&pair.rows[i].difference))
            keys_add(&differing, pair.rows[i].row->key);
    pair_free(&pair);
    return differing;
}

/* Results of different states are judged with the other boots of their states. */
static void judge_range(struct cost_range *range, const struct matrix *matrix, double floor_ns)
{
    const struct result *ends[SIDES] = {range->least->result, range->most->result};
    const struct state *low = matrix_state_of(matrix, ends[0]),
                       *high = matrix_state_of(matrix, ends[1]);
    const struct subset sides[SIDES] = {low == high ? (struct subset){&ends[0], 1} : low->results,
                                        low == high ? (struct subset){&ends[1], 1} : high->results};
    const bool high_is_base = low == high ? ends[1] == matrix->baseline
                                          : high == matrix_state_of(matrix, matrix->baseline);
    struct pair pair = compare_typical(sides[high_is_base], sides[!high_is_base], floor_ns);
    const struct difference *difference = &pair_find(&pair, range->key)->difference;
    const struct change *change = &difference->of[TYPICAL];
    range->differs = difference_is_clear(difference);
    if (!range->differs && contrast_rows_much(range->least, run_find(range->least, range->key),
                                              run_find(range->most, range->key), floor_ns)) {
        range->by_clock =
            difference->unit == UNIT_CYCLES && fabs(change->by.value) <= change->margin;
        range->disturbance = difference->disturbance;
    }
    pair_free(&pair);
}

struct cost_range contrast_range(const struct matrix *matrix, const struct run *runs, size_t count,
                                 const struct run *anchor, struct key key, double floor_ns)
{
    struct cost_range range = {.key = key};
    const struct row *least = NULL, *most = NULL;
    size_t costs = 0;
    for (const struct run *run = runs; run < runs + count; run++) {
        const struct row *row = run_find(run, key);
        if (!row_has_cost(row) || !are_alike(anchor, run, &key))
            continue;
        if (!costs || row_cost(row).value < row_cost(least).value)
            least = row, range.least = run;
        if (!costs || row_cost(row).value > row_cost(most).value)
            most = row, range.most = run;
        costs++;
    }
    if (costs < 2)
        return (struct cost_range){.key = key};
    if (anchor->measure == MEASURE_TIME)
        judge_range(&range, matrix, floor_ns);
    else
        range.differs = addition_of_counts_is_clear(least, most);
    return range;
}

bool contrast_is_near_zero(const struct row *row)
{
    if (!row_is_real(row))
        return !(row_cost(row).value > 0);
    const struct pooled alone = pooled_alone(row, 1);
    return side_is_near_zero(&row->key, &alone);
}

/* If only one is noisy, the medians of all batches are used, which met the same disturbances. */
struct estimate contrast_ratio(const struct row *a, const struct row *b)
{
    const bool mixed = (a->quality == QUALITY_NOISY) != (b->quality == QUALITY_NOISY);
    const double of_all = a->figures.ns_all / b->figures.ns_all;
    return mixed && !isnan(of_all) ? estimate_bare(of_all)
                                   : estimate_ratio(a->figures.ns, b->figures.ns);
}

struct estimate contrast_ratio_by_cycles(const struct row *a, const struct row *b)
{
    return have_cycles(a, b) ? estimate_ratio(a->figures.cycles, b->figures.cycles)
                             : contrast_ratio(a, b);
}

const struct row *contrast_stalling_row(const struct run *run, double floor)
{
    const struct row *worst = NULL;
    double factor = STALLING_MEAN;
    EACH_ROW (row, run->result) {
        const double mean = row->figures.ns_mean.lo, typical = row->figures.ns.hi;
        if (row_is_timed(row) && row->quality == QUALITY_QUIET && mean > factor * typical &&
            mean - typical > floor) {
            worst = row;
            factor = mean / typical;
        }
    }
    return worst;
}

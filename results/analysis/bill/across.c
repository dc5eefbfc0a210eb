#include "results/analysis/bill/across.h"

#include "results/analysis/pair.h"
#include "results/meta.h"
#include "results/stats/constants.h"
#include "results/working_set.h"
#include "util/memory.h"

/* As `compare --threshold 1 --floor 0`. Rows without an interval keep the default threshold. */
static struct pair compare_parties(const struct bill *bill, struct party base, struct party new)
{
    bool bare = false;
    for (enum boundary at = 0; at < BOUNDARIES; at++)
        bare |= bill->rows[at] && !estimate_has_interval(row_cost(bill->rows[at]));
    const bool alike = meta_agrees(base.results.results[0], new.results.results[0], "method");
    const struct pair_options options = {bare || !alike ? NAN : PRICE_THRESHOLD_PCT,
                                         .typical_only = true};
    return pair_compare(base.results, new.results, &options);
}

static const struct compared *timed_at(const struct bill *bill, const struct pair *pair,
                                       enum boundary at)
{
    const struct compared *row = bill->rows[at] ? pair_find(pair, bill->rows[at]->key) : NULL;
    return row && row->timed ? row : NULL;
}

static bool is_call_amid_work(const struct bill *bill, const struct compared *row)
{
    const struct key *key = &row->row->key;
    const struct key plain = key_with(*key, AXIS_CONDITION, key_usual_on(AXIS_CONDITION));
    return row->timed && row->difference.disturbance == DOUBT_NONE && bill->rows[BOUNDARY_CALL] &&
           key_equal(&plain, &bill->rows[BOUNDARY_CALL]->key) && working_set_is_alone(key);
}

static void count_boots(struct bill_line *line, const struct compared *row)
{
    const size_t boots = MIN(row->side[BASE].boots, row->side[NEW].boots);
    line->boots = line->boots ? MIN(line->boots, boots) : boots;
}

void across_add_whole(struct bill *bill)
{
    struct bill_line *line = line_add(bill, LINE_WHOLE, "whole", "whole cost");
    line->party[NEW] = bill->reference;
    struct pair pair = compare_parties(bill, bill->reference, bill->reference);
    const enum unit unit = bill->measure == MEASURE_TIME ? UNIT_NS : UNIT_INSTRUCTIONS;
    for (enum boundary at = 0; at < BOUNDARIES; at++) {
        const struct compared *row = timed_at(bill, &pair, at);
        if (!row)
            continue;
        const struct pooled *pooled = pair_pooled(&pair, row, NEW);
        line->at[at].too_high = row->difference.new_disturbed;
        line->at[at].cycles = pool_typical(pooled, UNIT_CYCLES);
        line_charge(bill, line, at, pool_typical(pooled, unit));
        count_boots(line, row);
    }
    for (const struct compared *row = pair.rows; row < pair.rows + pair.row_count; row++)
        if (is_call_amid_work(bill, row))
            line_take_amid_work(line, pool_typical(pair_pooled(&pair, row, NEW), unit));
    pair_free(&pair);
}

/* All cycles become ns at the reference's clock speed, so that a slower boot adds nothing. */
static double scale_of(const struct difference *difference, const struct charge *whole)
{
    const double ns_per_cycle = whole->cost.value / whole->cycles.value;
    return difference->unit != UNIT_CYCLES ? 1
           : ns_per_cycle > 0              ? ns_per_cycle
                                           : 1 / difference->per_ns;
}

static bool is_clear(const struct difference *difference)
{
    return difference_is_exact(difference) ? difference->of[TYPICAL].by.value != 0
                                           : difference_is_clear(difference);
}

static void take_sides(struct charge *charge, const struct pair *pair, const struct compared *row,
                       double scale)
{
    const struct change *change = &row->difference.of[TYPICAL];
    const double of_base = fmin(change->base_error, change->by.error);
    const double errors[SIDES] = {of_base, sqrt(pow(change->by.error, 2) - pow(of_base, 2))};
    for (int side = 0; side < SIDES; side++)
        charge->side[side] = estimate_of(
            0, scale * errors[side], pair_pooled(pair, row, side)->cost[row->difference.unit]->dof);
}

static void take_difference(const struct bill *bill, struct bill_line *line, enum boundary at,
                            const struct pair *pair, const struct compared *row)
{
    const struct difference *difference = &row->difference;
    const double scale = scale_of(difference, &bill->lines->at[at]);
    struct charge *charge = &line->at[at];
    charge->too_high = difference->new_disturbed;
    charge->too_low = difference->base_disturbed;
    line_charge(bill, line, at, estimate_scaled(difference->of[TYPICAL].by, scale));
    if (difference->unit == UNIT_CYCLES)
        charge->cycles = difference->of[TYPICAL].by;
    charge->is_clear = is_clear(difference) && !(charge->cost.lo <= 0 && charge->cost.hi >= 0);
    take_sides(charge, pair, row, scale);
    count_boots(line, row);
}

/* SRBDS, for one, shows in an instruction and at no boundary. */
static void look_elsewhere(struct bill_line *line, const struct pair *pair)
{
    enum { FAR_MORE = 2 };
    double most = DEFAULT_THRESHOLD_PCT;
    for (enum boundary at = 0; at < BOUNDARIES; at++)
        most = fmax(most, FAR_MORE * fabs(line->at[at].pct.value));
    for (const struct compared *row = pair->rows; row < pair->rows + pair->row_count; row++) {
        const struct change *change = &row->difference.of[TYPICAL];
        if (!row->timed || row->row->traits.crossing != CROSSING_NONE ||
            compared_kind(row) == KIND_AMID_WORK || !is_clear(&row->difference) ||
            row->difference.disturbance != DOUBT_NONE)
            continue;
        const struct estimate pct =
            estimate_scaled(change->by, 100 / fmax(change->base, change->new));
        const struct estimate cost = estimate_scaled(
            change->by, row->difference.unit == UNIT_CYCLES ? 1 / row->difference.per_ns : 1);
        if (fabs(pct.value) > most && fabs(cost.value) > DEFAULT_FLOOR_NS) {
            most = fabs(pct.value);
            line->elsewhere = row->row;
            line->there = (struct charge){cost, estimate_bare(NAN), pct, .is_clear = true};
        }
    }
}

void across_price(const struct bill *bill, struct bill_line *line, struct party with,
                  struct party without)
{
    line->party[NEW] = with;
    line->party[BASE] = without;
    struct pair pair = compare_parties(bill, without, with);
    for (enum boundary at = 0; at < BOUNDARIES; at++)
        if (timed_at(bill, &pair, at))
            take_difference(bill, line, at, &pair, timed_at(bill, &pair, at));
    for (const struct compared *row = pair.rows; row < pair.rows + pair.row_count; row++)
        if (is_call_amid_work(bill, row))
            line_take_amid_work(
                line, estimate_scaled(row->difference.of[TYPICAL].by,
                                      scale_of(&row->difference, &bill->lines->at[BOUNDARY_CALL])));
    look_elsewhere(line, &pair);
    line->clock_change = pair.unit == UNIT_CYCLES ? pair_clock_change(&pair) : 0;
    pair_free(&pair);
}

/* One state's part in the remainder. */
struct term {
    const struct result *first;
    double weight;
    struct estimate error;
    bool disturbed;
};

struct terms {
    struct term *items;
    size_t count;
};

static void add_terms(struct terms *terms, const struct bill_line *line, enum boundary at,
                      double sign)
{
    const struct charge *charge = &line->at[at];
    for (int side = 0; side < SIDES; side++) {
        const struct result *first = line->party[side].results.results[0];
        size_t i = 0;
        while (i < terms->count && terms->items[i].first != first)
            i++;
        if (i == terms->count)
            *APPEND(terms->items, terms->count) = (struct term){first, .error = charge->side[side]};
        struct term *term = &terms->items[i];
        term->weight += side == NEW ? sign : -sign;
        term->error =
            charge->side[side].error > term->error.error ? charge->side[side] : term->error;
        term->disturbed |= side == NEW ? charge->too_high : charge->too_low;
    }
}

/* The lines share states, the defaults above all, so the errors add by state and not by line. */
static void find_remainder_at(const struct bill *bill, struct bill_line *remainder,
                              enum boundary at)
{
    struct terms terms = {0};
    double cost = 0, cycles = 0;
    EACH_LINE (line, bill) {
        const double sign = (line->kind == LINE_TOTAL) - (line->kind == LINE_MITIGATION);
        if (sign == 0)
            continue;
        cost += sign * line->at[at].cost.value;
        cycles += sign * line->at[at].cycles.value;
        add_terms(&terms, line, at, sign);
    }
    struct charge *charge = &remainder->at[at];
    struct estimate sum = estimate_of(difference_as_stored(cost), 0, INFINITY);
    for (const struct term *term = terms.items; term < terms.items + terms.count; term++) {
        sum = estimate_widened(sum, fabs(term->weight) * term->error.error, term->error.dof);
        charge->too_high |= term->disturbed && term->weight > 0;
        charge->too_low |= term->disturbed && term->weight < 0;
    }
    g_free(terms.items);
    line_charge(bill, remainder, at, sum);
    const struct charge *whole = &bill->lines->at[at];
    if (!isnan(cycles))
        charge->cycles = estimate_scaled(sum, whole->cycles.value / whole->cost.value);
}

void across_find_remainder(const struct bill *bill, struct bill_line *line)
{
    for (enum boundary at = 0; at < BOUNDARIES; at++)
        find_remainder_at(bill, line, at);
    line->boots = SIZE_MAX;
    EACH_LINE (other, bill)
        if (other->kind == LINE_TOTAL || other->kind == LINE_MITIGATION)
            line->boots = MIN(line->boots, other->boots);
}

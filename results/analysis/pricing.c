#include "results/analysis/pricing.h"

#include "results/analysis/pair.h"
#include "results/counts.h"
#include "results/meta.h"
#include "results/stats/constants.h"
#include "util/memory.h"

struct pricer {
    const struct run *runs;
    struct key call;
};

/* NULL when no result has timed a call that can price kernel entry. */
static const struct row *choose_call(const struct run *runs, size_t count)
{
    g_auto(auto_keys) tried = {0};
    const struct row *best = NULL;
    size_t most = 0;
    for (const struct run *run = runs; run < runs + count; run++) {
        EACH_ROW (row, run->result) {
            const char *name = row->key.on[AXIS_CASE], *path = row->key.on[AXIS_PATH];
            const size_t before = tried.count;
            if (!run_prices_entry(run, row) || keys_add(&tried, key_usual(name, path)) < before)
                continue;
            size_t having = 0;
            for (size_t i = 0; i < count; i++)
                having += run_timed(&runs[i], name, path) != NULL;
            if (!best || having > most || (having == most && run_prices_entry_better(row, best))) {
                most = having;
                best = row;
            }
        }
    }
    return best;
}

static const struct run *run_of_state(const struct pricer *pricer, const struct state *state)
{
    return &pricer->runs[matrix_result(state) - pricer->runs->result];
}

static struct key call_in(const struct pricer *pricer, const struct state *state)
{
    return run_key(run_of_state(pricer, state), pricer->call.on[AXIS_CASE],
                   pricer->call.on[AXIS_PATH]);
}

/* The boot options that `a` has and `b` lacks. */
static size_t options_beyond(const struct result *a, const struct result *b)
{
    g_auto(auto_strings) own =
        setting_words_beyond(meta_get(a, "kernel.options"), meta_get(b, "kernel.options"));
    return own.count;
}

/* Each changed mitigation explains one changed boot option; the other options count as changes. */
static void list_changes(struct price *price, const struct result *base,
                         const struct result *result)
{
    const struct setting_changes changes = setting_changes(base, result);
    unsigned aspects = 1U << ASPECT_OPTIONS;
    for (size_t i = 0; i < changes.count; i++) {
        const struct setting_change *item = &changes.items[i];
        const bool follows_mitigation =
            price->mitigations.count && (g_str_equal(item->key, "process.store_bypass") ||
                                         g_str_equal(item->key, "process.indirect_branch"));
        if (item->aspect == ASPECT_MITIGATION) {
            strings_add(&price->mitigations, item->name);
        } else if (!follows_mitigation && !item->follows && !(aspects & 1U << item->aspect)) {
            /* The keys of these two aspects are separate things, and those of any other are one. */
            aspects |= 1U << item->aspect & ~(1U << ASPECT_RUN | 1U << ASPECT_HOOKS);
            strings_add(&price->others, item->name);
        }
    }
    g_free(changes.items);
    if (*meta_get(base, "machine_hash") && *meta_get(result, "machine_hash") &&
        !meta_agrees(base, result, "machine_hash"))
        strings_add(&price->others, "machine");
    const size_t added = options_beyond(result, base), removed = options_beyond(base, result);
    const size_t options = MAX(added, removed);
    price->changes = price->others.count + MAX(options, price->mitigations.count);
    if (options > price->mitigations.count)
        strings_add(&price->others, "boot options");
}

static enum unpriced why_unpriced(const struct pricer *pricer, const struct price *price)
{
    const struct state *baseline = price->cpu->baseline;
    if (!baseline || baseline == price->state)
        return baseline ? UNPRICED_IS_BASELINE : UNPRICED_NO_BASELINE;
    const struct run *a = run_of_state(pricer, baseline), *b = run_of_state(pricer, price->state);
    if (b->measure == MEASURE_NONE || (a->measure == MEASURE_NONE && b->measure == MEASURE_TIME))
        return UNPRICED_EMULATED;
    if (!meta_agrees(a->result, b->result, "method"))
        return UNPRICED_OTHER_METHOD;
    if (b->measure == MEASURE_INSTRUCTIONS && counts_unlike(a->result, b->result, &b->usual))
        return UNPRICED_UNLIKE_COUNTS;
    return run_is_usual(a, &b->usual) ? PRICED : UNPRICED_OTHER_ROWS;
}

static size_t boots_of(const struct compared *row, int side)
{
    return isnan(row->cost[side].of[TYPICAL]) ? 0 : row->side[side].boots;
}

/* In ns, or in instructions. */
static struct estimate added_by(const struct difference *difference)
{
    return estimate_scaled(difference->of[TYPICAL].by,
                           difference->unit == UNIT_CYCLES ? 1 / difference->per_ns : 1);
}

/* Counts that repeat leave no doubt, however little they differ. */
static bool is_clear(const struct difference *difference)
{
    return difference_is_exact(difference) ? difference->of[TYPICAL].by.value != 0
                                           : difference_is_clear(difference);
}

static void take_difference(struct price *price, const struct compared *row)
{
    const struct difference *difference = &row->difference;
    const struct change *change = &difference->of[TYPICAL];
    price->disturbance = difference->disturbance;
    price->noisy |= difference->disturbance == DOUBT_NOISY;
    price->baseline_boots = boots_of(row, BASE);
    price->by_cycles = difference->unit == UNIT_CYCLES;
    price->added = added_by(difference);
    price->added_pct = change_in_percent(change, change->by);
    if (price->by_cycles)
        price->added_cycles = change->by;
    price->is_clear = is_clear(difference);
}

static bool is_inflated(const struct side_row *row)
{
    return row->quality == QUALITY_NOISY || row->lost_cpu;
}

static void take_crossings(struct price *price, const struct pair *pair, const struct run *run)
{
    for (const struct compared *row = pair->rows; row < pair->rows + pair->row_count; row++) {
        if (!row->timed || compared_kind(row) != KIND_CROSSING ||
            !run_is_usual(run, &row->row->key))
            continue;
        const struct difference *difference = &row->difference;
        const struct change *change = &difference->of[TYPICAL];
        *APPEND(price->crossings, price->crossing_count) =
            (struct crossing_price){row->row->key,
                                    added_by(difference),
                                    change_in_percent(change, change->by),
                                    is_clear(difference),
                                    is_inflated(&row->side[NEW]),
                                    is_inflated(&row->side[BASE])};
    }
}

/*
 * Compares all the rows, as `compare --threshold 1 --floor 0` does, and takes the entry call's.
 * Rows without an interval keep the default threshold. A state that has no price is set against
 * itself, which pools its boots.
 */
static void price_state(const struct pricer *pricer, struct price *price)
{
    price->unpriced = why_unpriced(pricer, price);
    if (price->measure == MEASURE_NONE)
        return;
    const struct state *base = price->unpriced ? price->state : price->cpu->baseline;
    const struct key call = call_in(pricer, price->state);
    const struct row *own = run_find(run_of_state(pricer, price->state), call);
    const bool bare = row_has_cost(own) && !estimate_has_interval(row_cost(own));
    const struct pair_options options = {bare ? NAN : PRICE_THRESHOLD_PCT, .typical_only = true};
    struct pair pair = pair_compare(base->results, price->state->results, &options);
    const struct compared *row = pair_find(&pair, call);
    if (row && (price->boots = boots_of(row, NEW))) {
        price->cost = pool_typical(pair_pooled(&pair, row, NEW),
                                   price->measure == MEASURE_TIME ? UNIT_NS : UNIT_INSTRUCTIONS);
        price->noisy = row->side[NEW].quality == QUALITY_NOISY;
    }
    if (!price->unpriced && !(row && row->timed))
        price->unpriced = UNPRICED_NOT_MEASURED;
    if (row && price->unpriced == PRICED) {
        take_difference(price, row);
        take_crossings(price, &pair, run_of_state(pricer, price->state));
    }
    pair_free(&pair);
}

/* Two labels on one unchanged machine are not two states. */
static bool is_other_state(const struct price *price)
{
    return price->state != price->cpu->baseline &&
           (price->changes || meta_is_imported(matrix_result(price->state)) ||
            !price->cpu->baseline);
}

/* Adds the CPU's states unless none timed the call. True if two of them can be priced. */
static bool add_cpu(struct pricing *pricing, const struct pricer *pricer,
                    const struct cpu_model *cpu)
{
    const struct estimate unknown = estimate_bare(NAN);
    size_t measured = 0;
    for (const struct state *state = cpu->states; state < cpu->states + cpu->count; state++)
        measured += row_is_timed(run_find(run_of_state(pricer, state), call_in(pricer, state)));
    bool wanted = false;
    for (const struct state *state = cpu->states; measured && state < cpu->states + cpu->count;
         state++) {
        struct price *price = APPEND(pricing->prices, pricing->count);
        *price = (struct price){cpu,
                                state,
                                run_of_state(pricer, state)->measure,
                                unknown,
                                .added = unknown,
                                .added_cycles = unknown,
                                .added_pct = unknown};
        if (cpu->baseline && cpu->baseline != state)
            list_changes(price, matrix_result(cpu->baseline), matrix_result(state));
        wanted |= measured > 1 && is_other_state(price);
    }
    return wanted;
}

struct pricing pricing_of(const struct matrix *matrix, const struct run *runs, size_t count)
{
    const struct row *call = choose_call(runs, count);
    if (!call)
        return (struct pricing){0};
    const struct pricer pricer = {runs,
                                  key_usual(call->key.on[AXIS_CASE], call->key.on[AXIS_PATH])};
    struct pricing pricing = {.call = pricer.call};
    bool wanted = false;
    for (size_t i = 0; i < matrix->count; i++)
        wanted |= add_cpu(&pricing, &pricer, &matrix->cpus[i]);
    if (!wanted)
        pricing_free(&pricing);
    for (size_t i = 0; i < pricing.count; i++)
        price_state(&pricer, &pricing.prices[i]);
    return pricing;
}

void pricing_free(struct pricing *pricing)
{
    for (size_t i = 0; i < pricing->count; i++) {
        strings_free(&pricing->prices[i].mitigations);
        strings_free(&pricing->prices[i].others);
        g_free(pricing->prices[i].crossings);
    }
    g_free(pricing->prices);
    *pricing = (struct pricing){0};
}

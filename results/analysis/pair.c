#include "results/analysis/pair.h"

#include "results/analysis/system_calls.h"
#include "results/clocking.h"
#include "results/counts.h"
#include "results/meta.h"
#include "results/stats/constants.h"
#include "results/stats/values.h"
#include "util/memory.h"

static void list_rows(const struct side *side, struct keys *keys, GPtrArray *rows)
{
    for (size_t i = 0; i < side->runs.count; i++)
        EACH_ROW (row, side->runs.results[i])
            if (keys_add(keys, row->key) == rows->len)
                g_ptr_array_add(rows, (void *)row_lasting(row));
}

static bool is_unlike(const struct pair *pair, const struct matched *row)
{
    return pair->counted && row->side[BASE].seen.ok && row->side[NEW].seen.ok &&
           counts_unlike(pair_result(pair, BASE), pair_result(pair, NEW), &row->row->key);
}

static bool is_timed(const struct pair *pair, const struct matched *row)
{
    const struct pooled *base = &row->side[BASE].pooled, *new = &row->side[NEW].pooled;
    if (pool_is_counted(base) && pool_is_counted(new))
        return !is_unlike(pair, row) && !row->side[BASE].seen.untimed &&
               !row->side[NEW].seen.untimed;
    return !isnan(side_cost(base, UNIT_NS, TYPICAL) + side_cost(new, UNIT_NS, TYPICAL));
}

void pair_count_timed(struct pair *pair)
{
    pair->timed_count = 0;
    for (size_t i = 0; i < pair->row_count; i++)
        pair->timed_count += is_timed(pair, &pair->matched[i]);
}

static double median_ghz(const struct pair *pair, int side)
{
    g_auto(auto_values) speeds = {0};
    for (size_t i = 0; i < pair->row_count; i++) {
        const struct pooled *row = &pair->matched[i].side[side].pooled;
        if (row->quality == QUALITY_QUIET && isfinite(pool_ghz(row)) && pool_ghz(row) > 0)
            values_add(&speeds, pool_ghz(row));
    }
    return values_median(&speeds);
}

static void match_clocks(struct pair *pair, const struct keys *keys)
{
    g_autofree struct clock_rows *clocks = g_new0(struct clock_rows, SIDES * keys->count);
    for (int side = 0; side < SIDES; side++) {
        for (size_t i = 0; i < pair->side[side].runs.count; i++) {
            EACH_ROW (row, pair->side[side].runs.results[i]) {
                if (row->status != STATUS_OK)
                    continue;
                struct clock_rows *own = &clocks[SIDES * keys_find(keys, row->key) + side];
                *APPEND(own->items, own->count) = row;
            }
        }
    }
    for (size_t i = 0; i < keys->count; i++) {
        struct clock_rows *both = &clocks[SIDES * i];
        pair->matched[i].clock = timekeeping_of(both);
        g_free(both[BASE].items);
        g_free(both[NEW].items);
    }
}

static void match_rows(struct pair *pair)
{
    g_auto(auto_keys) keys = {0};
    g_autoptr(GPtrArray) rows = g_ptr_array_new();
    list_rows(&pair->side[BASE], &keys, rows);
    list_rows(&pair->side[NEW], &keys, rows);
    g_autofree struct pooled_row *from = side_pool(&pair->side[BASE], &keys);
    g_autofree struct pooled_row *to = side_pool(&pair->side[NEW], &keys);
    if (pair->experiment.paired)
        pair->paired = experiment_pair_rows(pair->side, &keys, (struct pooled_row *[]){from, to});
    pair->matched = g_new(struct matched, pair->row_count = rows->len);
    for (size_t i = 0; i < pair->row_count; i++)
        pair->matched[i] = (struct matched){rows->pdata[i], {from[i], to[i]}, NULL};
    pair_count_timed(pair);
    match_clocks(pair, &keys);
}

struct pair pair_match(struct subset base, struct subset new)
{
    struct pair pair = {.host = "", .side = {side_of(base), side_of(new)}};
    const struct result *before = pair_result(&pair, BASE), *after = pair_result(&pair, NEW);
    pair.experiment = experiment_of(pair.side);
    if (before && after) {
        pair.imported = meta_is_imported(before) || meta_is_imported(after);
        pair.counted = meta_is_exact(before) && meta_is_exact(after);
        pair.same_cpu = setting_same_cpu(before, after);
        pair.changes = setting_changes(before, after);
        match_rows(&pair);
    }
    for (int side = 0; side < SIDES; side++)
        pair.ghz[side] = median_ghz(&pair, side);
    return pair;
}

static bool has_off_core_clocksource(const struct side *side)
{
    for (size_t i = 0; i < side->runs.count; i++)
        if (clocking_reads_device(side->runs.results[i]))
            return true;
    return false;
}

double pair_threshold_pct(const struct pair_options *options, const struct result *base,
                          const struct result *new)
{
    if (!isnan(options->threshold_pct))
        return options->threshold_pct;
    const bool unlike =
        base && new && (meta_is_imported(base) || !meta_agrees(base, new, "method"));
    return unlike ? UNLIKE_THRESHOLD_PCT : DEFAULT_THRESHOLD_PCT;
}

/*
 * A noisy run only bounds the cost. So the dearest that NEW's figures leave out is judged by
 * itself: it passes, or is slower whatever the noise added, or leaves the question open.
 */
static void judge_left_out(struct compared *row, struct matched *matched, struct rules rules)
{
    struct pooled_row *new = &matched->side[NEW];
    rules.outside_pairs = true;
    const struct difference alone =
        difference_between(&matched->side[BASE].pooled, new->left_out, &rules);
    row->unvouched = !verdict_passes(alone.verdict);
    row->by_left_out = alone.verdict == VERDICT_SLOWER && row->difference.verdict != VERDICT_SLOWER;
    if (row->by_left_out) {
        row->difference = alone;
        new->pooled = *new->left_out;
        side_describe(&row->side[NEW], &new->pooled);
    }
}

static void judge_cost(struct compared *row, struct matched *matched, struct rules rules)
{
    const struct pooled *base = &matched->side[BASE].pooled, *new = &matched->side[NEW].pooled;
    row->difference = difference_between(base, new, &rules);
    row->runs_differ = compared_count_varies(row) && !base->count_varies && !new->count_varies;
    if (matched->side[NEW].left_out)
        judge_left_out(row, matched, rules);
    if (row->difference.unit == UNIT_CYCLES &&
        side_cost(new, UNIT_NS, TYPICAL) >
            side_cost(base, UNIT_NS, TYPICAL) * (1 + rules.threshold)) {
        rules.cycles_alike = false;
        row->slower_in_ns = difference_between(base, new, &rules).verdict == VERDICT_SLOWER;
    }
}

static void judge_costs(struct pair *pair, const struct pair_options *options, size_t rows_judged)
{
    struct rules rules = {pair->threshold_pct / 100, options->floor_ns, rows_judged,
                          options->typical_only, .same_cpu_model = pair->same_cpu};
    const bool cycles_alike =
        pair->same_cpu &&
        meta_agrees(pair_result(pair, BASE), pair_result(pair, NEW), "cycles.source");
    const bool off_core =
        has_off_core_clocksource(&pair->side[BASE]) || has_off_core_clocksource(&pair->side[NEW]);
    const char *cpu_model = pair_cpu_model(pair);
    const enum unit claimed = pair->counted ? UNIT_INSTRUCTIONS : UNIT_NS;
    for (size_t i = 0; i < pair->row_count; i++) {
        struct matched *matched = &pair->matched[i];
        struct compared *row = &pair->rows[i];
        *row = (struct compared){matched->row,
                                 {matched->side[BASE].seen, matched->side[NEW].seen},
                                 .clock = g_steal_pointer(&matched->clock),
                                 .timed = is_timed(pair, matched),
                                 .unlike = is_unlike(pair, matched)};
        const struct cost_claim claim = {cpu_model,
                                         pair->changes,
                                         &row->row->key,
                                         compared_is_system_call(row),
                                         side_cost(&matched->side[BASE].pooled, claimed, TYPICAL),
                                         pair->counted};
        if (timekeeping_grew(row->clock, SYMPTOM_COARSE))
            row->accepted_step = accepted_find_step(&options->accepted, &claim);
        if (!row->timed)
            continue;
        row->accepted = accepted_find(&options->accepted, &claim);
        rules.accepted_ns = row->accepted ? row->accepted->ns : 0;
        rules.accepted_instructions = row->accepted ? row->accepted->instructions : 0;
        rules.accepted_share = row->accepted ? row->accepted->percent / 100 : 0;
        rules.paired = pair->paired ? &pair->paired[i] : NULL;
        rules.asks_scheduler = row_has(row->row, TRAIT_ASKS_SCHEDULER);
        rules.amid_work = compared_kind(row) == KIND_AMID_WORK;
        row->near_zero = side_is_near_zero(&row->row->key, &matched->side[BASE].pooled);
        /* The floor becomes cycles by BASE's cycles ÷ its ns, which near zero may be anything. */
        rules.cycles_alike =
            cycles_alike && !row->near_zero && !clocking_is_off_core(row->row, off_core);
        judge_cost(row, matched, rules);
    }
}

static enum unit usual_unit(const struct pair *pair)
{
    size_t in_unit[UNIT_COUNT] = {0};
    for (size_t i = 0; i < pair->row_count; i++)
        in_unit[pair->rows[i].difference.unit] += pair->rows[i].timed;
    if (pair->counted)
        return UNIT_INSTRUCTIONS;
    return in_unit[UNIT_CYCLES] > in_unit[UNIT_NS] ? UNIT_CYCLES : UNIT_NS;
}

/* A row that is not timed is shown in the pair's unit, if it has figures in that. */
static void keep_costs(struct compared *row, const struct matched *matched, enum unit usual)
{
    const struct pooled_row *measured = &matched->side[row->side[BASE].ok ? BASE : NEW];
    const bool lacks_cycles = usual == UNIT_CYCLES && measured->seen.ok &&
                              isnan(measured->pooled.cost[usual][TYPICAL].value);
    if (!row->timed)
        row->difference.unit = lacks_cycles ? UNIT_NS : usual;
    const enum unit unit = row->difference.unit;
    for (int side = 0; side < SIDES; side++) {
        const struct pooled *own = &matched->side[side].pooled;
        struct shown_cost *cost = &row->cost[side];
        *cost = (struct shown_cost){{side_cost(own, unit, TYPICAL), side_cost(own, unit, MEAN)},
                                    .error = own->cost[unit][TYPICAL].error};
        for (enum unit time = 0; time <= UNIT_CYCLES; time++) {
            cost->time[time] = side_cost(own, time, TYPICAL);
            cost->time_error[time] = (float)own->cost[time][TYPICAL].error;
        }
        /* Side by side, unlike counts would read as a change. */
        if (row->unlike)
            cost->of[TYPICAL] = NAN;
    }
}

void pair_judge(struct pair *pair, const struct pair_options *options, size_t rows_judged)
{
    const struct result *base = pair_result(pair, BASE), *new = pair_result(pair, NEW);
    pair->strict = options->strict;
    pair->threshold_pct = pair_threshold_pct(options, base, new);
    if (!pair->row_count)
        return;
    pair->rows = g_new(struct compared, pair->row_count);
    judge_costs(pair, options, rows_judged);
    pair->unit = usual_unit(pair);
    if (pair->paired)
        experiment_find_variation(&pair->experiment, pair->rows, pair->paired, pair->row_count);
    for (size_t i = 0; i < pair->row_count; i++) {
        struct compared *row = &pair->rows[i];
        keep_costs(row, &pair->matched[i], pair->unit);
        compared_find_gap(row, pair->imported);
        row->verdict = compared_verdict(row);
    }
}

/* A row that is merely listed goes last, whatever its verdict. */
static enum verdict rank_of(const struct pair *pair, const struct compared *row)
{
    return pair_row_status(pair, row) == pair_exit_status(row->verdict) ? row->verdict
                                                                        : VERDICT_COUNT;
}

/* Among the rows that are `same`, those whose exact count changed come first. */
static size_t place_of(const struct pair *pair, const struct compared *row)
{
    return 2 * (size_t)rank_of(pair, row) + (compared_change_under_margin(row) == 0);
}

static void order_rows(struct pair *pair)
{
    size_t next[2 * (VERDICT_COUNT + 1) + 1] = {0};
    for (size_t i = 0; i < pair->row_count; i++)
        next[place_of(pair, &pair->rows[i]) + 1]++;
    for (size_t rank = 1; rank < G_N_ELEMENTS(next); rank++)
        next[rank] += next[rank - 1];
    pair->order = g_new(uint32_t, pair->row_count);
    for (uint32_t i = 0; i < pair->row_count; i++)
        pair->order[next[place_of(pair, &pair->rows[i])]++] = i;
}

/* Moves the rows that are not selected behind the others, and out of the counts. */
static void set_unselected_aside(struct pair *pair, const struct selection *selection)
{
    g_autofree struct compared *aside = NULL;
    size_t kept = 0;
    for (struct compared *row = pair->rows; row != pair->rows + pair->row_count; row++) {
        if (selection_takes(selection, &row->row->key)) {
            pair->rows[kept++] = *row;
        } else {
            *APPEND(aside, pair->unselected) = *row;
            pair->timed_count -= row->timed;
        }
    }
    if (aside)
        memcpy(pair->rows + kept, aside, pair->unselected * sizeof *aside);
    pair->row_count = kept;
}

/* All rows are judged first, so that choosing some after a look cannot narrow their bounds. */
void pair_conclude(struct pair *pair, const struct pair_options *options, size_t rows_judged)
{
    pair->verdict = VERDICT_SKIPPED;
    if (!pair->has_peers && rows_judged == pair->timed_count)
        system_calls_judge_together(pair->rows, pair->row_count);
    if (!pair->has_peers)
        system_calls_judge_by_neighbours(pair->rows, pair->row_count, rows_judged);
    for (size_t i = 0; i < pair->row_count; i++)
        pair->rows[i].verdict = compared_verdict(&pair->rows[i]);
    const double user_share = pair_median_percent(pair, false) / 100;
    set_unselected_aside(pair, &options->selection);
    for (size_t i = 0; i < pair->row_count; i++) {
        const struct compared *row = &pair->rows[i];
        pair->counts[row->verdict]++;
        pair->judged.rows += compared_is_due(row);
        pair->judged.by_cost += compared_by_cost(row);
        pair->judged.by_entry += compared_by_entry(row);
        pair->judged.by_step += compared_by_step(row);
        pair->verdict = MIN(pair->verdict, rank_of(pair, row));
    }
    pair->shift = system_calls_find_shift(pair->rows, pair->row_count, user_share);
    order_rows(pair);
}

struct pair pair_compare(struct subset base, struct subset new, const struct pair_options *options)
{
    struct pair pair = pair_match(base, new);
    pair_judge(&pair, options, pair.timed_count);
    pair_conclude(&pair, options, pair.timed_count);
    return pair;
}

void pair_drop_matched(struct pair *pair)
{
    for (size_t i = 0; pair->matched && i < pair->row_count; i++) {
        for (int side = 0; side < SIDES; side++)
            g_free(pair->matched[i].side[side].left_out);
        g_free(pair->matched[i].clock);
    }
    g_clear_pointer(&pair->matched, g_free);
    g_clear_pointer(&pair->paired, g_free);
}

void pair_free(struct pair *pair)
{
    pair_drop_matched(pair);
    side_free(&pair->side[BASE]);
    side_free(&pair->side[NEW]);
    g_free(pair->objections);
    g_free(pair->changes.items);
    for (size_t i = 0; pair->rows && i < pair->row_count + pair->unselected; i++)
        g_free(pair->rows[i].clock);
    g_free(pair->rows);
    g_free(pair->order);
}

void pair_add_objection(struct pair *pair, struct objection objection)
{
    size_t at = 0;
    for (; at < pair->objection_count && pair->objections[at].kind <= objection.kind; at++)
        if (pair->objections[at].kind == objection.kind &&
            pair->objections[at].side == objection.side)
            return;
    const struct objection *last = APPEND(pair->objections, pair->objection_count);
    struct objection *place = &pair->objections[at];
    memmove(place + 1, place, (last - place) * sizeof *place);
    *place = objection;
    place->verdict = objection_verdict(objection.kind, pair->strict);
    pair->verdict = MIN(pair->verdict, place->verdict);
}

void pair_object(struct pair *pair, enum objection_kind kind, int side, const char *detail)
{
    pair_add_objection(pair, (struct objection){kind, side, .detail = detail});
}

void pair_object_if_any(struct pair *pair, enum objection_kind kind, int side, size_t count)
{
    if (count)
        pair_add_objection(pair, (struct objection){kind, side, "", .count = count});
}

const struct compared *pair_find(const struct pair *pair, struct key key)
{
    for (size_t i = 0; i < pair->row_count; i++)
        if (key_equal(&pair->rows[i].row->key, &key))
            return &pair->rows[i];
    return NULL;
}

const struct pooled *pair_pooled(const struct pair *pair, const struct compared *row, int side)
{
    return &pair->matched[row - pair->rows].side[side].pooled;
}

const char *pair_cpu_model(const struct pair *pair)
{
    const struct result *result = pair_result(pair, NEW) ?: pair_result(pair, BASE);
    return result ? meta_get(result, "cpu.model") : "";
}

double pair_clock_change(const struct pair *pair)
{
    return pair->ghz[NEW] / pair->ghz[BASE] - 1;
}

double pair_median_percent(const struct pair *pair, bool kernel)
{
    g_auto(auto_values) changes = {0};
    for (size_t i = 0; i < pair->row_count; i++) {
        const struct compared *row = &pair->rows[i];
        if (compared_kind(row) == (kernel ? KIND_SYSTEM_CALL : KIND_OTHER_CALL))
            values_add(&changes, compared_percent(row, TYPICAL).value);
    }
    return values_median(&changes);
}

const struct compared *pair_largest_change(const struct pair *pair, double *size)
{
    const struct compared *largest = NULL;
    for (size_t i = 0; i < pair->row_count; i++) {
        const double own = fabs(compared_decisive_percent(&pair->rows[i]).value);
        if (pair->rows[i].verdict == pair->verdict && own > *size &&
            !compared_by_readings(&pair->rows[i])) {
            *size = own;
            largest = &pair->rows[i];
        }
    }
    return largest;
}

enum exit_status pair_exit_status(enum verdict verdict)
{
    if (verdict_passes(verdict))
        return EXIT_FINE;
    return verdict < VERDICT_MISSING ? EXIT_FINDING : EXIT_INCONCLUSIVE;
}

enum exit_status pair_row_status(const struct pair *pair, const struct compared *row)
{
    return row->verdict == VERDICT_MISSING && pair->imported && !row->gap && !row->side[NEW].ok
               ? EXIT_FINE
               : pair_exit_status(row->verdict);
}

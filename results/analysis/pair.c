#include "results/analysis/pair.h"

#include "results/meta.h"
#include "results/stats/constants.h"
#include "results/stats/neighbours.h"
#include "results/stats/values.h"
#include "util/memory.h"
#include "util/text.h"

static void list_rows(struct pair *pair, const struct side *side, struct keys *keys)
{
    for (size_t i = 0; i < side->runs.count; i++)
        EACH_ROW (row, side->runs.results[i])
            if (keys_add(keys, row->key) == pair->row_count)
                APPEND(pair->rows, pair->row_count)->row = row;
}

struct pair pair_match(struct subset base, struct subset new)
{
    struct pair pair = {.host = "", .side = {side_of(base), side_of(new)}};
    const struct result *before = pair_result(&pair, BASE), *after = pair_result(&pair, NEW);
    if (!before || !after)
        return pair;
    pair.imported = meta_is_imported(before) || meta_is_imported(after);
    pair.changes = setting_changes(before, after);
    g_auto(auto_keys) keys = {0};
    list_rows(&pair, &pair.side[BASE], &keys);
    list_rows(&pair, &pair.side[NEW], &keys);
    g_autofree struct side_row *from = side_pool(&pair.side[BASE], &keys);
    g_autofree struct side_row *to = side_pool(&pair.side[NEW], &keys);
    for (size_t i = 0; i < pair.row_count; i++) {
        struct compared *row = &pair.rows[i];
        row->side[BASE] = from[i];
        row->side[NEW] = to[i];
        row->timed =
            !isnan(side_cost(&from[i], UNIT_NS, TYPICAL) + side_cost(&to[i], UNIT_NS, TYPICAL));
        pair.timed_count += row->timed;
    }
    return pair;
}

/* Reading such a device takes the same time whatever the core's clock speed. */
static bool has_off_core_clocksource(const struct side *side)
{
    static const char *const devices[] = {"hpet", "acpi_pm", NULL};
    for (size_t i = 0; i < side->runs.count; i++)
        if (text_index(devices, meta_get(side->runs.results[i], "clocksource.before")) >= 0 ||
            text_index(devices, meta_get(side->runs.results[i], "clocksource.after")) >= 0)
            return true;
    return false;
}

static double default_threshold(const struct result *base, const struct result *new)
{
    const bool unlike =
        base && new && (meta_is_imported(base) || !meta_agrees(base, new, "method"));
    return unlike ? UNLIKE_THRESHOLD_PCT : DEFAULT_THRESHOLD_PCT;
}

void pair_judge(struct pair *pair, const struct pair_options *options, size_t rows_judged)
{
    const struct result *base = pair_result(pair, BASE), *new = pair_result(pair, NEW);
    pair->threshold_pct =
        isnan(options->threshold_pct) ? default_threshold(base, new) : options->threshold_pct;
    if (!pair->row_count)
        return;
    struct rules rules = {pair->threshold_pct / 100, options->floor_ns, rows_judged,
                          options->typical_only, .same_cpu_model = setting_same_cpu(base, new)};
    const bool cycles_alike = rules.same_cpu_model && meta_agrees(base, new, "cycles.source");
    const bool off_core =
        has_off_core_clocksource(&pair->side[BASE]) || has_off_core_clocksource(&pair->side[NEW]);
    const char *cpu_model = pair_cpu_model(pair);
    for (struct compared *row = pair->rows; row < pair->rows + pair->row_count; row++) {
        if (row->timed) {
            const struct cost_claim claim = {cpu_model, pair->changes, &row->row->key,
                                             compared_enters_kernel(row),
                                             side_cost(&row->side[BASE], UNIT_NS, TYPICAL)};
            row->accepted = accepted_find(&options->accepted, &claim);
            rules.accepted_ns = row->accepted ? row->accepted->ns : 0;
            rules.accepted_share = row->accepted ? row->accepted->percent / 100 : 0;
            rules.asks_scheduler = row_has(row->row, TRAIT_ASKS_SCHEDULER);
            rules.cycles_alike =
                cycles_alike && !(off_core && row_has(row->row, TRAIT_READS_CLOCKSOURCE));
            row->difference =
                difference_between(&row->side[BASE].pooled, &row->side[NEW].pooled, &rules);
        }
        row->verdict = compared_verdict(row);
    }
}

static bool is_timed_system_call(const struct compared *row)
{
    return row->timed && compared_enters_kernel(row);
}

static void judge_among_neighbours(const struct pair *pair, struct compared *row,
                                   size_t rows_judged)
{
    g_autofree const struct difference **others = NULL;
    size_t count = 0;
    for (const struct compared *other = pair->rows; other < pair->rows + pair->row_count; other++)
        if (other != row && is_timed_system_call(other) &&
            neighbours_can_include(&other->difference) &&
            key_shares_workers(&other->row->key, &row->row->key))
            *APPEND(others, count) = &other->difference;
    neighbours_judge(&row->difference, others, count, rows_judged);
    row->verdict = row->difference.verdict;
}

static void judge_entry_once(struct pair *pair)
{
    g_autofree struct difference **calls = NULL;
    size_t count = 0;
    for (struct compared *row = pair->rows; row < pair->rows + pair->row_count; row++)
        if (is_timed_system_call(row))
            *APPEND(calls, count) = &row->difference;
    neighbours_judge_together(calls, count);
    for (struct compared *row = pair->rows; row < pair->rows + pair->row_count; row++)
        row->verdict = compared_verdict(row);
}

static struct shift find_shift(const struct pair *pair)
{
    g_autofree struct shift_row *rows = NULL;
    size_t count = 0;
    for (size_t i = 0; i < pair->row_count; i++) {
        struct compared *row = &pair->rows[i];
        if (is_timed_system_call(row))
            *APPEND(rows, count) =
                (struct shift_row){&row->difference, row->verdict, &row->shares_shift};
    }
    return shift_find(rows, count, pair_median_percent(pair, false) / 100);
}

/* A row that is merely listed goes last, whatever its verdict. */
static enum verdict rank_of(const struct pair *pair, const struct compared *row)
{
    return pair_row_status(pair, row) == pair_exit_status(row->verdict) ? row->verdict
                                                                        : VERDICT_COUNT;
}

static void order_rows(struct pair *pair)
{
    size_t count = 0;
    pair->order = g_new(size_t, pair->row_count);
    for (enum verdict rank = 0; rank <= VERDICT_COUNT; rank++)
        for (size_t i = 0; i < pair->row_count; i++)
            if (rank_of(pair, &pair->rows[i]) == rank)
                pair->order[count++] = i;
}

void pair_conclude(struct pair *pair, size_t rows_judged)
{
    size_t in_unit[UNIT_COUNT] = {0};
    pair->verdict = VERDICT_SKIPPED;
    if (!pair->has_peers && rows_judged == pair->timed_count)
        judge_entry_once(pair);
    for (size_t i = 0; i < pair->row_count; i++) {
        struct compared *row = &pair->rows[i];
        if (!pair->has_peers && row->verdict == VERDICT_INCONCLUSIVE && is_timed_system_call(row) &&
            neighbours_could_settle(&row->difference))
            judge_among_neighbours(pair, row, rows_judged);
        in_unit[row->difference.unit] += row->timed;
        pair->counts[row->verdict]++;
        pair->verdict = MIN(pair->verdict, rank_of(pair, row));
    }
    for (size_t i = 0; i < pair->objection_count; i++)
        pair->verdict = MIN(pair->verdict, pair->objections[i].verdict);
    pair->unit = in_unit[UNIT_CYCLES] > in_unit[UNIT_NS] ? UNIT_CYCLES : UNIT_NS;
    pair->shift = find_shift(pair);
    order_rows(pair);
}

struct pair pair_compare(struct subset base, struct subset new, const struct pair_options *options)
{
    struct pair pair = pair_match(base, new);
    pair_judge(&pair, options, pair.timed_count);
    pair_conclude(&pair, pair.timed_count);
    return pair;
}

void pair_free(struct pair *pair)
{
    side_free(&pair->side[BASE]);
    side_free(&pair->side[NEW]);
    g_free(pair->objections);
    g_free(pair->changes.items);
    g_free(pair->rows);
    g_free(pair->order);
}

void pair_object(struct pair *pair, enum objection_kind kind, enum verdict verdict,
                 const char *detail)
{
    for (size_t i = 0; i < pair->objection_count; i++)
        if (pair->objections[i].kind == kind)
            return;
    *APPEND(pair->objections, pair->objection_count) = (struct objection){kind, verdict, detail};
}

const struct compared *pair_find(const struct pair *pair, struct key key)
{
    for (size_t i = 0; i < pair->row_count; i++)
        if (key_equal(&pair->rows[i].row->key, &key))
            return &pair->rows[i];
    return NULL;
}

const char *pair_cpu_model(const struct pair *pair)
{
    const struct result *result = pair_result(pair, NEW) ?: pair_result(pair, BASE);
    return result ? meta_get(result, "cpu.model") : "";
}

double pair_ghz(const struct pair *pair, int side)
{
    g_auto(auto_values) speeds = {0};
    for (size_t i = 0; i < pair->row_count; i++) {
        const struct pooled *row = &pair->rows[i].side[side].pooled;
        if (row->quality == QUALITY_QUIET && isfinite(pool_ghz(row)) && pool_ghz(row) > 0)
            values_add(&speeds, pool_ghz(row));
    }
    return values_median(&speeds);
}

double pair_clock_change(const struct pair *pair)
{
    return pair_ghz(pair, NEW) / pair_ghz(pair, BASE) - 1;
}

double pair_median_percent(const struct pair *pair, bool kernel)
{
    g_auto(auto_values) changes = {0};
    for (size_t i = 0; i < pair->row_count; i++) {
        const struct compared *row = &pair->rows[i];
        if (row->row->traits.crossing <= CROSSING_SYSCALL && compared_enters_kernel(row) == kernel)
            values_add(&changes, compared_percent(row, TYPICAL).value);
    }
    return values_median(&changes);
}

const struct compared *pair_largest_change(const struct pair *pair, double *size)
{
    const struct compared *largest = NULL;
    for (size_t i = 0; i < pair->row_count; i++) {
        const double own = fabs(compared_decisive_percent(&pair->rows[i]).value);
        if (pair->rows[i].verdict == pair->verdict && own > *size) {
            *size = own;
            largest = &pair->rows[i];
        }
    }
    return largest;
}

enum unit pair_row_unit(const struct pair *pair, const struct compared *row)
{
    if (row->timed)
        return row->difference.unit;
    const struct side_row *measured = &row->side[row->side[BASE].ok ? BASE : NEW];
    return measured->ok && isnan(measured->pooled.cost[pair->unit][TYPICAL].value) ? UNIT_NS
                                                                                   : pair->unit;
}

double pair_row_cost(const struct pair *pair, const struct compared *row, int side,
                     enum statistic statistic)
{
    return side_cost(&row->side[side], pair_row_unit(pair, row), statistic);
}

enum exit_status pair_exit_status(enum verdict verdict)
{
    if (verdict_passes(verdict))
        return EXIT_FINE;
    return verdict < VERDICT_MISSING ? EXIT_FINDING : EXIT_INCONCLUSIVE;
}

enum exit_status pair_row_status(const struct pair *pair, const struct compared *row)
{
    return row->verdict == VERDICT_MISSING && pair->imported ? EXIT_FINE
                                                             : pair_exit_status(row->verdict);
}

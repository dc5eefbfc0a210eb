/* Matches the rows of a pair's two sides, and gives each its verdict. */
#include <stdlib.h>

#include "results/compare/comparison.h"
#include "results/meta.h"
#include "util/memory.h"
#include "util/text.h"

struct occurrence {
    struct reading reading;
    int side;
    size_t position; /* BASE's rows come first, run by run */
};

/* The occurrences of one row. */
struct match {
    const struct occurrence *first;
    size_t count;
};

static int by_key(const void *left, const void *right)
{
    const struct occurrence *a = left, *b = right;
    const int order = memcmp(&a->reading.row->key, &b->reading.row->key, sizeof(struct key));
    return order ? order : (a->position > b->position) - (a->position < b->position);
}

static int by_position(const void *left, const void *right)
{
    const struct match *a = left, *b = right;
    return (a->first->position > b->first->position) - (a->first->position < b->first->position);
}

static struct occurrence *list_occurrences(const struct pair *pair, size_t *count)
{
    struct occurrence *all = NULL;
    for (int side = 0; side < SIDES; side++) {
        for (size_t i = 0; i < pair->side[side].run_count; i++) {
            const struct result *run = pair->side[side].runs[i];
            for (size_t r = 0; r < run->row_count; r++) {
                const struct occurrence occurrence = {{run, &run->rows[r]}, side, *count};
                *APPEND(all, *count) = occurrence;
            }
        }
    }
    return all;
}

static bool has_time(const struct pooled_row *row)
{
    return row->ok && row->quality != QUALITY_EMULATED && !isnan(row->cost[IN_NS][TYPICAL].value);
}

static struct compared_row pool_match(struct match match)
{
    struct compared_row row = {.key = &match.first->reading.row->key};
    struct reading *readings = g_malloc0_n(match.count, sizeof *readings);
    size_t in_base = 0;
    for (size_t i = 0; i < match.count; i++) {
        readings[i] = match.first[i].reading;
        in_base += match.first[i].side == BASE;
    }
    row.side[BASE] = pool_row(readings, in_base);
    row.side[NEW] = pool_row(readings + in_base, match.count - in_base);
    row.timed = has_time(&row.side[BASE]) && has_time(&row.side[NEW]);
    free(readings);
    return row;
}

static void pool_matches(struct pair *pair)
{
    size_t count = 0;
    struct occurrence *all = list_occurrences(pair, &count);
    if (!all)
        return;
    qsort(all, count, sizeof *all, by_key);
    struct match *matches = g_malloc0_n(count, sizeof *matches);
    for (size_t i = 0; i < count; i++) {
        if (i == 0 || !key_equal(&all[i - 1].reading.row->key, &all[i].reading.row->key))
            matches[pair->row_count++].first = &all[i];
        matches[pair->row_count - 1].count++;
    }
    qsort(matches, pair->row_count, sizeof *matches, by_position);
    pair->rows = g_malloc0_n(pair->row_count, sizeof *pair->rows);
    for (size_t i = 0; i < pair->row_count; i++)
        pair->rows[i] = pool_match(matches[i]);
    free(matches);
    free(all);
}

static void allow_for_scatter_on(struct pair *pair, int side)
{
    struct pooled_row **rows = g_new0(struct pooled_row *, pair->row_count + 1);
    for (size_t i = 0; i < pair->row_count; i++)
        rows[i] = &pair->rows[i].side[side];
    allow_for_scatter(rows, pair->row_count);
    free(rows);
}

bool match_rows(struct pair *pair)
{
    const struct result *base = pair_result(pair, BASE), *new = pair_result(pair, NEW);
    if (!base || !new)
        return true;
    pair->imported = result_is_imported(base) || result_is_imported(new);
    if (!pair->imported && !g_str_equal(meta_get(base, "method"), meta_get(new, "method")))
        return fail("BASE was measured by the method '%s' and NEW by '%s', whose figures differ in "
                    "kind; measure both with one --method",
                    meta_get(base, "method"), meta_get(new, "method"));
    pair->differences = machine_differences(base, new);
    pool_matches(pair);
    for (int side = 0; side < SIDES; side++)
        if (pair->side[side].run_count > 1)
            allow_for_scatter_on(pair, side);
    for (size_t i = 0; i < pair->row_count; i++) {
        const struct pooled_row *sides = pair->rows[i].side;
        if (sides[BASE].runs && sides[NEW].runs && (sides[BASE].ok || sides[NEW].ok))
            return true;
    }
    return fail("%s and %s have no measured row in common", base->folder, new->folder);
}

static bool has_off_core_clocksource(const struct pair *pair)
{
    static const char *const devices[] = {"hpet", "acpi_pm", NULL};
    for (int side = 0; side < SIDES; side++) {
        for (size_t i = 0; i < pair->side[side].run_count; i++) {
            const struct result *run = pair->side[side].runs[i];
            if (text_index(devices, meta_get(run, "clocksource.before")) >= 0 ||
                text_index(devices, meta_get(run, "clocksource.after")) >= 0)
                return true;
        }
    }
    return false;
}

static bool reads_clocksource(const struct key *key)
{
    if (g_str_has_prefix(key->on[AXIS_CASE], "clock-gettime"))
        return !strstr(key->on[AXIS_CASE], "coarse") && !strstr(key->on[AXIS_CASE], "cputime");
    /* musl's time() reads the precise clock. */
    return g_str_equal(key->on[AXIS_CASE], "gettimeofday") ||
           (g_str_equal(key->on[AXIS_CASE], "time") && g_str_equal(key->on[AXIS_PATH], "libc") &&
            g_str_equal(key->on[AXIS_WORKER], "musl"));
}

static bool reads_cpu_time(const struct key *key)
{
    return g_str_has_prefix(key->on[AXIS_CASE], "clock-gettime") &&
           g_str_has_suffix(key->on[AXIS_CASE], "cputime");
}

/* Whether something happened in a greater share of NEW's runs than of BASE's. */
static bool more_often(uint32_t base, uint32_t base_runs, uint32_t new, uint32_t new_runs)
{
    return (uint64_t) new *base_runs > (uint64_t)base *new_runs;
}

/* What availability and entry decide before any timing; VERDICT_COUNT when they leave it open. */
static enum verdict verdict_before_timing(const struct pooled_row *base,
                                          const struct pooled_row *new)
{
    if (!base->ok)
        return new->ok ? VERDICT_NEW : VERDICT_SKIPPED;
    if (!new->runs)
        return VERDICT_MISSING;
    if (more_often(base->runs - base->ok, base->runs, new->runs - new->ok, new->runs))
        return VERDICT_LOST;
    if (more_often(base->kernel, base->kernel + base->user, new->kernel, new->kernel + new->user))
        return VERDICT_FALLBACK;
    return VERDICT_COUNT;
}

static enum verdict row_verdict(const struct compared_row *row)
{
    const enum verdict early = verdict_before_timing(&row->side[BASE], &row->side[NEW]);
    const enum verdict timing = row->timed ? row->timing.verdict : VERDICT_SKIPPED;
    if (early != VERDICT_COUNT)
        return early;
    const bool left_kernel = pooled_entry(&row->side[BASE]) == ENTRY_KERNEL &&
                             pooled_entry(&row->side[NEW]) == ENTRY_USER;
    return left_kernel && timing != VERDICT_SLOWER ? VERDICT_FASTER : timing;
}

void judge_rows(struct pair *pair, const struct comparison *comparison)
{
    const struct compare_options *options = &comparison->options;
    pair->threshold_pct = !isnan(options->threshold_pct) ? options->threshold_pct
                          : pair->imported               ? IMPORTED_THRESHOLD_PCT
                                                         : DEFAULT_THRESHOLD_PCT;
    if (!pair->row_count)
        return;
    const struct result *base = pair_result(pair, BASE), *new = pair_result(pair, NEW);
    struct timing_rules rules = {.threshold = pair->threshold_pct / 100,
                                 .floor_ns = options->floor_ns,
                                 .rows_judged = comparison->rows_judged,
                                 .same_cpu_model = same_cpu_model(base, new)};
    const bool cycles_alike = rules.same_cpu_model && g_str_equal(meta_get(base, "cycles.source"),
                                                                  meta_get(new, "cycles.source"));
    const char *cpu_model = pair_cpu_model(pair);
    const bool off_core = has_off_core_clocksource(pair);
    for (size_t i = 0; i < pair->row_count; i++) {
        struct compared_row *row = &pair->rows[i];
        if (row->timed) {
            const struct cost_claim claim = {cpu_model, pair->differences, row->key,
                                             enters_kernel(row),
                                             row->side[BASE].cost[IN_NS][TYPICAL].value};
            row->accepted = find_accepted_cost(&options->accepted, &claim);
            rules.accepted_ns = row->accepted ? row->accepted->ns : 0;
            rules.accepted_share = row->accepted ? row->accepted->percent / 100 : 0;
            rules.asks_scheduler = reads_cpu_time(row->key);
            rules.cycles_alike = cycles_alike && !(off_core && reads_clocksource(row->key));
            row->timing = judge_timing(&row->side[BASE], &row->side[NEW], &rules);
        }
        row->verdict = row_verdict(row);
    }
}

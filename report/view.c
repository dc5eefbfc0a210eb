#include "report/view.h"

#include "results/counts.h"
#include "results/meta.h"
#include "results/set/name.h"
#include "results/stats/constants.h"
#include "util/memory.h"

const char *const usual_paths[USUAL_PATHS] = {"libc", "vdso", "syscall"};

/* Where there is no room for all cases, the user's own are among those shown. */
static uint32_t shown_traits(const struct row *row)
{
    return row->traits.flags | (row->traits.suite == SUITE_PLUGIN ? TRAIT_HEADLINE : 0);
}

static struct clock_view clocks_of(const struct run *run)
{
    struct clock_view clocks = {clock_faults_of(run), .has_suite = clock_choice_applies(run)};
    if (!clocks.has_suite)
        return clocks;
    for (size_t i = 0; i < CLOCK_CHOICES; i++)
        clocks.choices[i] = clock_choice_for(run, clock_choice_intervals_ns[i]);
    clocks.counter = raw_counter_of(run);
    return clocks;
}

/* As for `compare`, what meta.csv says holds for every row. */
static void mark_emulated(struct result *result)
{
    EACH_ROW (row, result)
        if (row->quality != QUALITY_NONE && meta_is_emulated(result))
            row->quality = QUALITY_EMULATED;
}

bool view_open(struct view *view, struct set *set, const struct report_options *options)
{
    *view = (struct view){options,
                          g_new(struct run, set->count),
                          set->count,
                          g_new(struct clock_view, set->count),
                          .traits = g_hash_table_new(g_str_hash, g_str_equal),
                          .unit = "ns",
                          .unit_meaning = "",
                          .floor = DEFAULT_FLOOR_NS};
    set_name(set);
    for (size_t i = 0; i < set->count; i++) {
        mark_emulated(&set->results[i]);
        view->runs[i] = run_of(&set->results[i]);
        view->clocks[i] = clocks_of(&view->runs[i]);
        EACH_ROW (row, &set->results[i])
            g_hash_table_insert(view->traits, (void *)row->key.on[AXIS_CASE],
                                GUINT_TO_POINTER(shown_traits(row)));
    }
    if (!matrix_of(set, options->baseline, &view->matrix))
        return false;
    view->baseline = &view->runs[view->matrix.baseline - set->results];
    EACH_RUN (run, view)
        if (run == view->baseline || !view->anchors[run->measure])
            view->anchors[run->measure] = run;
    return true;
}

static struct cost_range range_of(const struct view *view, const struct run *anchor, struct key key,
                                  double floor_ns)
{
    return contrast_range(&view->matrix, view->runs, view->count, anchor, key, floor_ns);
}

static void add_ranges(struct view *view, const struct run *anchor, double floor_ns)
{
    const char *clock = view_headline(view, TRAIT_PRECISE_TIME);
    const struct row *entry = run_entry_row(anchor);
    const struct key quoted[] = {
        key_usual(clock, "libc"), key_usual(clock, "syscall"),
        entry ? key_usual(entry->key.on[AXIS_CASE], entry->key.on[AXIS_PATH]) : key_usual("", "")};
    for (size_t i = 0; i < G_N_ELEMENTS(quoted); i++) {
        const struct cost_range range = range_of(view, anchor, quoted[i], floor_ns);
        if (range.least)
            *APPEND(view->ranges, view->range_count) = range;
    }
    g_auto(auto_keys) keys = view_keys(view);
    for (size_t i = 0; !view->range_count && !view->any_range.least && i < keys.count; i++)
        view->any_range = range_of(view, anchor, keys.items[i], floor_ns);
}

void view_compare(struct view *view, const struct set *set, double floor_ns)
{
    view->bills = bills_of(set, view->runs, &view->matrix, view->options->rates);
    if (view->count == 1)
        return;
    view->differing = g_new(struct keys, view->count);
    for (size_t i = 0; i < view->count; i++)
        view->differing[i] = contrast_results(view->baseline, &view->runs[i], floor_ns);
    for (enum measure measure = 0; measure < MEASURE_NONE; measure++)
        if (view->anchors[measure])
            add_ranges(view, view->anchors[measure], floor_ns);
}

bool view_shares_axis(const struct view *view, const struct run *run)
{
    return run->measure != MEASURE_INSTRUCTIONS ||
           !counts_unlike(view->anchors[run->measure]->result, run->result, &run->usual);
}

void view_free(struct view *view)
{
    for (size_t i = 0; i < view->count; i++) {
        run_free(&view->runs[i]);
        if (view->differing)
            keys_free(&view->differing[i]);
    }
    bills_free(&view->bills);
    matrix_free(&view->matrix);
    g_hash_table_unref(view->traits);
    g_free(view->differing);
    g_free(view->ranges);
    g_free(view->clocks);
    g_free(view->runs);
}

uint32_t view_case_traits(const struct view *view, const struct key *key)
{
    return GPOINTER_TO_UINT(g_hash_table_lookup(view->traits, key->on[AXIS_CASE]));
}

bool view_case_has(const struct view *view, const struct key *key, uint32_t traits)
{
    return (view_case_traits(view, key) & traits) == traits;
}

const char *view_headline(const struct view *view, uint32_t traits)
{
    EACH_RUN (run, view)
        EACH_ROW (row, run->result)
            if (row_has(row, TRAIT_HEADLINE | traits))
                return row->key.on[AXIS_CASE];
    return "";
}

struct keys view_keys(const struct view *view)
{
    struct keys keys = {0};
    EACH_RUN (run, view)
        EACH_ROW (row, run->result)
            keys_add(&keys, row->key);
    return keys;
}

struct keys view_select(const struct view *view, const struct keys *keys, size_t limit)
{
    struct keys chosen = {0};
    for (int any = keys->count <= limit; any < 2 && !chosen.count; any++)
        for (size_t i = 0; i < keys->count && chosen.count < limit; i++)
            if (any || view_case_has(view, &keys->items[i], TRAIT_HEADLINE))
                keys_add(&chosen, keys->items[i]);
    return chosen;
}

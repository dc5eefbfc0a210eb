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

static struct clock_view clocks_of(const struct run *run, const struct run *whole)
{
    struct clock_view clocks = {clock_faults_of(run), .has_suite = clock_choice_applies(run)};
    if (!clocks.has_suite)
        return clocks;
    for (size_t i = 0; i < CLOCK_CHOICES; i++)
        clocks.choices[i] = clock_choice_for(whole, clock_choice_intervals_ns[i]);
    clocks.counter = raw_counter_of(whole);
    return clocks;
}

/* As for `compare`, what meta.csv says holds for every row. */
static void mark_emulated(struct result *result)
{
    EACH_ROW (row, result)
        if (row->quality != QUALITY_NONE && meta_is_emulated(result))
            row->quality = QUALITY_EMULATED;
}

static bool open_rows(struct view *view, struct set *set, const struct report_options *options,
                      struct view *whole)
{
    *view = (struct view){options,
                          whole,
                          .runs = g_new(struct run, set->count),
                          .count = set->count,
                          .clocks = g_new(struct clock_view, set->count),
                          .traits = g_hash_table_new(g_str_hash, g_str_equal),
                          .unit = "ns",
                          .unit_meaning = "",
                          .floor = DEFAULT_FLOOR_NS};
    set_name(set);
    for (size_t i = 0; i < set->count; i++) {
        mark_emulated(&set->results[i]);
        view->runs[i] = run_of(&set->results[i]);
        const struct run *all = &whole->runs[i];
        view->runs[i].ghz = all->ghz;
        view->runs[i].entry = all->entry ? run_find(&view->runs[i], all->entry->key) : NULL;
        view->clocks[i] = clocks_of(&view->runs[i], all);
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

static bool open_selected(struct view *view, struct set *set, const struct report_options *options)
{
    struct set whole_set = selection_narrow(&options->selection, set);
    struct view *whole = g_new(struct view, 1);
    bool opened = open_rows(whole, &whole_set, options, whole);
    opened &= open_rows(view, set, options, whole);
    view->whole_set = whole_set;
    g_auto(auto_keys) rows = view_keys(whole);
    return opened && selection_check(&options->selection, &rows);
}

bool view_open(struct view *view, struct set *set, const struct report_options *options)
{
    return selection_is_made(&options->selection) ? open_selected(view, set, options)
                                                  : open_rows(view, set, options, view);
}

static struct cost_range range_of(const struct view *view, const struct run *anchor, struct key key,
                                  double floor_ns)
{
    if (!selection_takes(&view->options->selection, &key))
        return (struct cost_range){.key = key};
    const struct view *whole = view->whole;
    struct cost_range range = contrast_range(&whole->matrix, whole->runs, whole->count,
                                             view_whole_run(view, anchor), key, floor_ns);
    if (range.least) {
        range.least = &view->runs[range.least - whole->runs];
        range.most = &view->runs[range.most - whole->runs];
    }
    return range;
}

static void add_ranges(struct view *view, const struct run *anchor, double floor_ns)
{
    const char *clock = view_headline(view, TRAIT_PRECISE_TIME);
    const struct row *entry = anchor->entry;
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
    if (view->whole == view)
        view->bills = bills_of(set, view->runs, &view->matrix, view->options->rates);
    if (view->count == 1)
        return;
    view->differing = g_new(struct keys, view->count);
    for (size_t i = 0; i < view->count; i++)
        view->differing[i] =
            contrast_results(view->whole->baseline, &view->whole->runs[i], floor_ns);
    for (enum measure measure = 0; measure < MEASURE_NONE; measure++)
        if (view->anchors[measure])
            add_ranges(view, view->anchors[measure], floor_ns);
}

/* A row that --relative withheld has no time any more. */
bool view_cost_differs(const struct view *view, const struct run *run, struct key key)
{
    return row_is_timed(run_find(run, key)) && keys_has(&view->differing[run - view->runs], key);
}

bool view_row_differs(const struct view *view, const struct run *run, struct key key)
{
    const struct row *base = run_find(view->baseline, key), *row = run_find(run, key);
    if (!base || !row)
        return false;
    const bool entries_known = base->entry != ENTRY_UNKNOWN && row->entry != ENTRY_UNKNOWN;
    return base->status != row->status || (entries_known && base->entry != row->entry) ||
           view_cost_differs(view, run, key);
}

bool view_shares_axis(const struct view *view, const struct run *run)
{
    return run->measure != MEASURE_INSTRUCTIONS ||
           !counts_unlike(view->anchors[run->measure]->result, run->result, &run->usual);
}

static void close_rows(struct view *view)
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

void view_free(struct view *view)
{
    close_rows(view);
    if (view->whole == view)
        return;
    close_rows(view->whole);
    g_free(view->whole);
    selection_free_whole(&view->whole_set);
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

#include "report/pages/run/clocks.h"

#include "report/names.h"
#include "report/number.h"
#include "report/pages/draft_plot.h"
#include "report/pages/run/steps.h"
#include "util/text.h"

/* The rows of one case that share a step. */
struct line {
    const struct row **rows; /* one for each column of costs, or NULL */
    size_t columns;
    const struct row *lead; /* whose readings the line shows */
};

bool clocks_show(const struct view *view, const struct run *run, const struct key *key)
{
    return view_clocks(view, run)->has_suite && view_case_traits(view, key) & TRAITS_OF_CLOCK;
}

static bool steps_differ(const struct row *a, const struct row *b)
{
    return clock_faults_is_coarser(a, b) || clock_faults_is_coarser(b, a);
}

/* Another condition, worker or CPU gets a line only if it changes the readings. */
static bool earns_line(const struct run *run, const struct row *row)
{
    if (run_is_usual(run, &row->key))
        return row->status != STATUS_UNAVAILABLE;
    const struct key usual = run_key(run, row->key.on[AXIS_CASE], row->key.on[AXIS_PATH]);
    return row->step.backwards > 0 || steps_differ(row, run_find(run, usual));
}

/* A counter's one path gets no column while there is another for it to stand in. */
static struct strings paths_of(const struct view *view, const struct run *run)
{
    g_auto(auto_strings) found = {0};
    for (int counters = 0; counters < 2 && !found.count; counters++)
        EACH_ROW (row, run->result)
            if (clocks_show(view, run, &row->key) && earns_line(run, row) &&
                row_has(row, TRAIT_COUNTER) == counters)
                strings_add_once(&found, row->key.on[AXIS_PATH]);
    struct strings paths = {0};
    for (size_t i = 0; i < USUAL_PATHS; i++)
        if (strings_contain(&found, usual_paths[i]))
            strings_add(&paths, usual_paths[i]);
    for (size_t i = 0; i < found.count; i++)
        strings_add_once(&paths, found.items[i]);
    return paths;
}

/* Rounding makes it neither none nor all. */
static const char *share_text(double share)
{
    return isnan(share)                  ? ""
           : share > 0 && share < 0.01   ? "<1%"
           : share > 0.99 && share < 1.0 ? ">99%"
                                         : text_of("%.0f%%", 100 * share);
}

static void add_line(struct draft *draft, struct table *table, const struct run *run,
                     const struct line *line)
{
    const struct key *key = &line->lead->key;
    double resolution = line->lead->resolution_ns, widest = NAN, backwards = 0;
    table_cell(table, "%s%s", key->on[AXIS_CASE],
               run_is_usual(run, key) ? ""
                                      : names_around(" (", names_variant(key, AXIS_NONE), ")"));
    for (size_t i = 0; i < line->columns; i++) {
        const struct row *row = line->rows[i];
        draft_cost_cell(draft, table, run, row, draft->page ? WITH_INTERVAL : BRIEF);
        if (!row)
            continue;
        if (!row_is_by(row, table->columns[1 + i].title))
            draft_sign(draft, &table->cells[table->cell_count - 1], SIGN_INLINE);
        widest = fmax(widest, draft_relative_interval(draft, row));
        resolution = isnan(resolution) ? row->resolution_ns : resolution;
        backwards += fmax(row->step.backwards, 0);
    }
    table_cell(table, "%s", draft->page ? "" : number_relative_half_width(widest).text)->mark =
        MARK_FAINT;
    table_cell(table, "%s", number_duration(resolution).text);
    table_cell(table, "%s", steps_text(line->lead));
    /* These two follow from how long a reading takes. */
    const bool real = run->measure == MEASURE_TIME;
    table_cell(table, "%s", real ? number_duration(line->lead->step.advance_ns).text : "");
    table_cell(table, "%s", real ? share_text(line->lead->step.equal_share) : "");
    table_cell(table, "%s", backwards ? text_of("%.0f", backwards) : "")->mark = MARK_BAD;
}

/* Moves the first watched row of `left`, and all whose step is like its own, to the line. */
static bool take_line(struct line *line, const struct row **left)
{
    line->lead = NULL;
    for (size_t i = 0; i < line->columns; i++)
        if (left[i] && (!line->lead || (left[i]->step.kind && !line->lead->step.kind)))
            line->lead = left[i];
    for (size_t i = 0; i < line->columns; i++)
        line->rows[i] = steps_differ(left[i], line->lead) ? NULL : g_steal_pointer(&left[i]);
    return line->lead;
}

static void add_case(struct draft *draft, struct table *table, const struct run *run,
                     const struct strings *paths, const struct row *row)
{
    g_autofree const struct row **left = g_new0(const struct row *, paths->count);
    g_autofree const struct row **rows = g_new0(const struct row *, paths->count);
    for (size_t i = 0; i < paths->count; i++) {
        const struct row *other = run_find(run, key_with(row->key, AXIS_PATH, paths->items[i]));
        left[i] = other && (run_is_usual(run, &row->key) || earns_line(run, other)) ? other : NULL;
    }
    if (!strings_contain(paths, row->key.on[AXIS_PATH]))
        left[0] = row;
    for (struct line line = {rows, paths->count, NULL}; take_line(&line, left);)
        add_line(draft, table, run, &line);
}

static bool is_foreign_counter(const struct row *row)
{
    return row_has(row, TRAIT_COUNTER) && row->reason_code == REASON_NO_PATH;
}

/* Clocks that no path can read get a note for each reason, in place of a line each. */
static void note_absent(struct draft *draft, const struct run *run, struct keys *shown)
{
    g_autoptr(GPtrArray) absent = g_ptr_array_new();
    g_auto(auto_strings) reasons = {0};
    EACH_ROW (row, run->result) {
        const struct key key = key_with(row->key, AXIS_PATH, "");
        if (!clocks_show(draft->view, run, &row->key) || !run_is_usual(run, &row->key) ||
            keys_has(shown, key) || (is_foreign_counter(row) && run->timed))
            continue;
        keys_add(shown, key);
        g_ptr_array_add(absent, row);
        strings_add_once(&reasons, row->reason);
    }
    for (size_t i = 0; i < reasons.count; i++) {
        g_auto(auto_strings) names = {0};
        for (size_t at = 0; at < absent->len; at++) {
            const struct row *row = absent->pdata[at];
            if (g_str_equal(row->reason, reasons.items[i]))
                strings_add(&names, row->key.on[AXIS_CASE]);
        }
        document_note(&draft->doc, "Unavailable: %s%s", names_short_list(&names, 2),
                      names_around(": ", reasons.items[i], ""));
    }
}

static bool has_column(const struct table *table, const char *title)
{
    for (size_t i = 0; i < table->column_count; i++)
        if (g_str_equal(table->columns[i].title, title))
            return true;
    return false;
}

static bool lacks_a_step(const struct run *run)
{
    EACH_ROW (row, run->result)
        if (row->traits.flags & TRAITS_OF_CLOCK && row_is_timed(row) && !row->step.kind &&
            run_is_usual(run, &row->key))
            return true;
    return false;
}

static void explain(struct draft *draft, const struct table *table, const struct run *run)
{
    if (!draft->view->options->relative && lacks_a_step(run))
        document_note(&draft->doc,
                      "no step: the clock was not watched, or did not keep pace with real time. "
                      "Another task's needs a second CPU that is idle");
    if (has_column(table, "advance"))
        document_note(&draft->doc,
                      "advance: the least between two readings in a row, so a fine clock's has the "
                      "call's cost in it");
    if (has_column(table, "equal"))
        document_note(&draft->doc, "equal: how often a reading was the same as the one before");
    if (has_column(table, "back"))
        document_note(&draft->doc, "back: how many readings lay behind the one before");
}

void clocks_add(struct draft *draft, const struct run *run)
{
    if (!view_clocks(draft->view, run)->has_suite)
        return;
    g_auto(auto_strings) paths = paths_of(draft->view, run);
    draft_section(draft, run, "Clocks");
    document_paragraph(
        &draft->doc, "%s%s, by path.%s", draft_cells_title(draft, run, "reading"),
        names_around(" with ", names_variant(&run->usual, AXIS_NONE), ""),
        draft->view->options->relative ? "" : " The readings are those of a line's first path.");
    struct table *table = document_table(&draft->doc);
    table_column(table, ALIGN_LEFT, "case")->breaks = !draft->mail && paths.count <= USUAL_PATHS;
    for (size_t i = 0; i < paths.count; i++)
        table_column(table, ALIGN_NUMBER, "%s", paths.items[i]);
    table_column(table, ALIGN_NUMBER, "±")->optional = true;
    steps_add_columns(table, false);
    TABLE_COLUMNS(table, ALIGN_NUMBER, "advance", "equal", "back");
    g_auto(auto_keys) shown = {0};
    EACH_ROW (row, run->result) {
        const struct key key = key_with(row->key, AXIS_PATH, "");
        if (!clocks_show(draft->view, run, &row->key) || !earns_line(run, row) ||
            keys_has(&shown, key))
            continue;
        keys_add(&shown, key);
        add_case(draft, table, run, &paths, row);
    }
    draft_fold(draft, table, "Clocks");
    draft_end_table(draft, table);
    explain(draft, table, run);
    note_absent(draft, run, &shown);
}

/* The first that a clock has names its series. */
static const struct {
    uint32_t trait;
    const char *name;
} kinds[] = {
    {TRAIT_COUNTER, "raw counter"},
    {TRAIT_DEVICE, "device"},
    {TRAIT_ASKS_SCHEDULER, "CPU time"},
    {TRAIT_SETTABLE, "wall clock"},
};
static const char elapsed[] = "elapsed time";

static const char *kind_of(const struct row *row)
{
    for (size_t i = 0; i < G_N_ELEMENTS(kinds); i++)
        if (row_has(row, kinds[i].trait))
            return kinds[i].name;
    return elapsed;
}

/* The first path on which the row's clock was timed and watched. */
static const struct row *first_watched(const struct run *run, const struct row *row)
{
    for (size_t i = 0; i < USUAL_PATHS; i++) {
        const struct row *other = run_timed(run, row->key.on[AXIS_CASE], usual_paths[i]);
        if (other && other->step.kind)
            return other;
    }
    return row;
}

static void add_point(const struct draft *draft, struct plot *plot, const struct run *run,
                      const struct row *row)
{
    static const char prefix[] = "clock-gettime-";
    const struct row *first = first_watched(run, row);
    const char *name = row->key.on[AXIS_CASE];
    if (row != first && !steps_differ(row, first))
        return;
    name += text_starts_with(name, prefix) ? strlen(prefix) : 0;
    const bool is_plain = row_is_by(row, "libc") || row_has(row, TRAIT_COUNTER);
    struct plot_point *point = draft_plot_cost_xy(draft, plot, kind_of(row), row->step.ns, row);
    if (point) {
        point->label = is_plain ? name : text_of("%s by %s", name, row->key.on[AXIS_PATH]);
        point->position_bound = bound_of_step(row);
    }
}

void clocks_plot(struct draft *draft, const struct run *run)
{
    if (!draft->page || !view_clocks(draft->view, run)->has_suite)
        return;
    struct plot *plot =
        draft_plot(draft, run, PLOT_SCATTER, "clocks", "Cost of each clock against its step", "");
    strings_add(&plot->subtitle, "Calls are by libc unless a label says otherwise");
    plot->x_label = "observed step";
    plot->value_label = "cost of a reading";
    plot->limits = clock_choice_intervals_ns;
    plot->limit_count = CLOCK_CHOICES;
    plot->lines_note = "dashed: a clock left of and below the line resolves that interval; "
                       "whiskers: 95% intervals";
    plot_series(plot, elapsed, NULL);
    for (size_t i = G_N_ELEMENTS(kinds); i-- > 0;)
        plot_series(plot, kinds[i].name, NULL);
    EACH_ROW (row, run->result)
        if (run_is_usual(run, &row->key) && row->step.kind && row->step.ns > 0 &&
            row_times(row)->ns.value > 0)
            add_point(draft, plot, run, row);
}

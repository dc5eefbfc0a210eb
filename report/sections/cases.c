/* The main table and plots of one result: a line per case, with the paths side by side. */
#include "report/estimate.h"
#include "report/sections/sections.h"
#include "util/text.h"

struct grid {
    struct keys cases, paths;
};

static struct grid grid_of(const struct run *run)
{
    struct grid grid = {0};
    for (size_t i = 0; i < USUAL_PATHS; i++)
        keys_add(&grid.paths, key_usual("", usual_paths[i]));
    for (size_t i = 0; i < run->result->row_count; i++) {
        const struct key *key = &run->result->rows[i].key;
        if (!is_usual(run, *key))
            continue;
        keys_add(&grid.cases, key_from(run->usual, AXIS_CASE, key));
        keys_add(&grid.paths, key_usual("", key->on[AXIS_PATH]));
    }
    return grid;
}

static void grid_free(struct grid *grid)
{
    keys_free(&grid->cases);
    keys_free(&grid->paths);
}

static const struct row *grid_row(const struct run *run, const struct grid *grid, size_t line,
                                  size_t path)
{
    return run_find(run, key_from(grid->cases.items[line], AXIS_PATH, &grid->paths.items[path]));
}

static struct estimate speed_up(const struct run *run, const char *case_name)
{
    const struct row *libc = run_timed(run, case_name, "libc");
    const struct row *syscall = run_timed(run, case_name, "syscall");
    return row_is_real(libc) && row_is_real(syscall) ? cost_ratio(syscall, libc)
                                                     : without_interval(NAN);
}

/* A screen has no room for a margin in each cell, and gets the widest of the line. */
static void add_time_line(struct draft *draft, struct table *table, const struct run *run,
                          const struct grid *grid, size_t line)
{
    const char *name = grid->cases.items[line].on[AXIS_CASE];
    double resolution = NAN, share = NAN;
    table_cell(table, "%s", name);
    for (size_t path = 0; path < grid->paths.count; path++) {
        const struct row *row = grid_row(run, grid, line, path);
        add_cost_cell(draft, table, run, row, draft->page ? WITH_MARGIN : BRIEF);
        share = fmax(share, estimate_margin(cost_of(row)) / cost_of(row).value);
        resolution = fmax(resolution, row ? row->resolution_ns : NAN);
    }
    const struct number widest = number_relative_margin((struct estimate){1, 1, 1 + share});
    table_cell(table, "%s", draft->page ? "" : widest.text)->mark = MARK_FAINT;
    add_ratio_cell(table, speed_up(run, name));
    table_cell(table, "%s", number_duration(resolution).text);
}

static void add_time_table(struct draft *draft, const struct run *run, const struct grid *grid)
{
    struct table *table = document_table(&draft->doc);
    table_column(table, ALIGN_LEFT, "case");
    for (size_t path = 0; path < grid->paths.count; path++)
        table_column(table, ALIGN_NUMBER, "%s", grid->paths.items[path].on[AXIS_PATH]);
    table_column(table, ALIGN_NUMBER, "±")->optional = draft->mail;
    table_column(table, ALIGN_NUMBER, "speed-up");
    table_column(table, ALIGN_NUMBER, "resolution")->optional = draft->mail;
    for (size_t line = 0; line < grid->cases.count; line++)
        add_time_line(draft, table, run, grid, line);
    if (draft->view->count > 1)
        fold_if_long(draft, table, "Paths side by side");
    end_table(draft, table);
}

/* Everything that the summary knows of the typical cost, a line per row. */
static void add_row_table(struct draft *draft, const struct run *run)
{
    const char *unit = draft->view->unit;
    struct table *table = begin_row_table(draft);
    table_column(table, ALIGN_LEFT, "entry");
    table_column(table, ALIGN_NUMBER, "%s", unit);
    table_column(table, ALIGN_NUMBER, "cycles");
    table_column(table, ALIGN_NUMBER, "mean %s", unit);
    table_column(table, ALIGN_NUMBER, "all batches");
    table_column(table, ALIGN_NUMBER, "fastest");
    table_column(table, ALIGN_NUMBER, "quiet %%");
    for (size_t i = 0; i < run->result->row_count; i++) {
        const struct row *row = &run->result->rows[i];
        add_key_cells(table, &row->key, AXIS_NONE);
        table_cell(table, "%s", row->status == STATUS_OK ? entry_names[row->entry] : "");
        add_cost_cell(draft, table, run, row, WITH_MARGIN);
        table_estimate(table, row->figures.cycles);
        table_estimate(table, row->figures.ns_mean);
        table_number(table, row->figures.ns_all);
        table_number(table, row->figures.ns_min);
        table_number(table, round(100 * row->figures.quiet_share));
    }
    fold_if_long(draft, table, "Every row, with cycles and means");
    end_table(draft, table);
}

void add_cases(struct draft *draft, const struct run *run)
{
    struct grid grid = grid_of(run);
    const struct words variant = variant_words(&run->usual, AXIS_NONE);
    const struct row *usual = run_find(run, run->usual);
    if (draft->full)
        begin_section(draft, run, "Cost per call");
    if (draft->view->count == 1 || *variant.text)
        document_paragraph(&draft->doc, "%s per call%s%s%s.%s",
                           draft->view->options->relative ? "Units" : "Nanoseconds",
                           *variant.text ? " with " : "", variant.text,
                           !has_interval(cost_of(usual)) || draft->mail ? ""
                           : draft->page                                ? ", ± the 95% interval"
                                         : "; ± is the line's widest 95% interval",
                           row_is_real(usual) ? " Speed-up is syscall ÷ libc." : "");
    add_time_table(draft, run, &grid);
    if (draft->full)
        add_row_table(draft, run);
    grid_free(&grid);
}

void add_spread(struct plot *plot, const char *series, const char *category, const struct row *row)
{
    if (!row_is_timed(row) || isnan(row->figures.ns_p05))
        return;
    const struct figures *of = &row->figures;
    struct plot_point *point =
        plot_add(plot, series, category, (struct estimate){of->ns_all, of->ns_p05, of->ns_p95});
    if (point) {
        point->box_lo = of->ns_p25;
        point->box_hi = of->ns_p75;
    }
}

static void add_cost_plot(struct draft *draft, const struct run *run, const struct grid *grid)
{
    struct plot *plot = begin_plot(
        draft, run, PLOT_ROWS, "cost", "Cost by case and path",
        "Bars are 95% intervals, where the result has them; most are narrower than their point.");
    reserve_path_colours(plot);
    for (size_t line = 0; line < grid->cases.count; line++)
        for (size_t path = 0; path < grid->paths.count; path++)
            plot_add(plot, grid->paths.items[path].on[AXIS_PATH],
                     grid->cases.items[line].on[AXIS_CASE],
                     cost_of(grid_row(run, grid, line, path)));
}

static void add_spread_plot(struct draft *draft, const struct run *run, const struct grid *grid)
{
    enum { MOST_CASES = 12 };
    struct plot *plot =
        begin_plot(draft, run, PLOT_ROWS, "spread", "Spread of all batches", SPREAD_CAPTION);
    reserve_path_colours(plot);
    struct keys cases = keys_selection(&grid->cases, MOST_CASES);
    for (size_t line = 0; line < cases.count; line++)
        for (size_t path = 0; path < grid->paths.count; path++)
            add_spread(
                plot, grid->paths.items[path].on[AXIS_PATH], cases.items[line].on[AXIS_CASE],
                run_find(run, key_from(cases.items[line], AXIS_PATH, &grid->paths.items[path])));
    keys_free(&cases);
}

/* The lines join points in the order of adding, so the sizes are sorted first. */
static void add_getrandom_curves(struct plot *plot, const struct run *run, bool named)
{
    static const char prefix[] = "getrandom-";
    struct grid grid = grid_of(run);
    struct strings names = {0};
    for (size_t line = 0; line < grid.cases.count; line++)
        if (g_str_has_prefix(grid.cases.items[line].on[AXIS_CASE], prefix))
            strings_add(&names, grid.cases.items[line].on[AXIS_CASE]);
    strings_sort(&names);
    for (size_t i = 0; names.count > 1 && i < names.count; i++) {
        for (size_t path = 0; path < grid.paths.count; path++) {
            const char *by = grid.paths.items[path].on[AXIS_PATH];
            double bytes;
            if (text_to_double(names.items[i] + strlen(prefix), &bytes))
                plot_add_xy(plot, named ? words_of("%s, %s", plot_name(run).text, by).text : by,
                            bytes, cost_of(run_timed(run, names.items[i], by)));
        }
    }
    strings_free(&names);
    grid_free(&grid);
}

void add_getrandom_plot(struct draft *draft)
{
    const struct view *view = draft->view;
    struct plot *plot = begin_plot(
        draft, view->count == 1 ? view->runs : NULL, PLOT_CURVES, "getrandom", "getrandom by size",
        "Where libc makes the system call, its line lies under that of syscall.");
    plot->x_label = "bytes per call (log scale)";
    plot->log_x = true;
    if (view->count == 1)
        reserve_path_colours(plot);
    for (size_t i = 0; i < view->count; i++)
        add_getrandom_curves(plot, &view->runs[i], view->count > 1);
}

void add_case_plots(struct draft *draft, const struct run *run)
{
    if (!draft->page || !run->timed)
        return;
    struct grid grid = grid_of(run);
    document_heading(&draft->doc, "Plots");
    add_cost_plot(draft, run, &grid);
    add_getrandom_plot(draft);
    add_spread_plot(draft, run, &grid);
    grid_free(&grid);
}

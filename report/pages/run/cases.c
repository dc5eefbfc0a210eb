#include "report/pages/run/cases.h"

#include "report/as_run.h"
#include "report/names.h"
#include "report/number.h"
#include "report/pages/run/agreement.h"
#include "report/pages/run/clocks.h"
#include "report/pages/run/crossings.h"
#include "report/pages/run/disturbance.h"
#include "report/pages/run/steps.h"
#include "util/text.h"

static bool is_in_grid(const struct run *run, const struct row *row)
{
    return run_is_usual(run, &row->key) && row->traits.suite != SUITE_CROSSINGS &&
           row->traits.suite != SUITE_CLOCKS;
}

static bool is_in_table(const struct view *view, const struct run *run, const struct row *row)
{
    return is_in_grid(run, row) && !clocks_show(view, run, &row->key);
}

struct grid cases_grid(const struct run *run)
{
    struct grid grid = {0};
    for (size_t i = 0; i < USUAL_PATHS; i++)
        keys_add(&grid.paths, run_key(run, "", usual_paths[i]));
    EACH_ROW (row, run->result) {
        if (!is_in_grid(run, row))
            continue;
        keys_add(&grid.cases, key_with(row->key, AXIS_PATH, ""));
        keys_add(&grid.paths, key_with(row->key, AXIS_CASE, ""));
    }
    return grid;
}

void cases_grid_free(struct grid *grid)
{
    keys_free(&grid->cases);
    keys_free(&grid->paths);
}

/* The path whose gain over the system call the table gives. */
static const char *fast_path(const struct run *run)
{
    EACH_ROW (row, run->result)
        if (row_is_by(row, "libc"))
            return "libc";
    return "vdso";
}

static struct number speed_up(const struct view *view, const struct run *run, const char *case_name,
                              const char *path)
{
    const struct row *fast = run_timed(run, case_name, path);
    const struct row *syscall =
        fast ? run_find(view_whole_run(view, run), key_with(fast->key, AXIS_PATH, "syscall"))
             : NULL;
    if (!row_is_real(fast) || !row_is_real(syscall))
        return (struct number){""};
    return number_bounded_ratio(contrast_ratio(syscall, fast), bound_within_run(syscall, fast));
}

static bool shows_interval(const struct view *view, const struct row *row)
{
    return row_is_real(row) && estimate_has_interval(row_cost(row)) && !view_bound(view, row);
}

static bool shows_intervals(const struct view *view, const struct run *run)
{
    EACH_ROW (row, run->result)
        if (is_in_table(view, run, row) && shows_interval(view, row))
            return true;
    return false;
}

/* A screen has no room for an interval in each cell, and gets the widest of the line. */
static void add_time_line(struct draft *draft, struct table *table, const struct run *run,
                          const struct keys *paths, const char *name, const char *fast)
{
    double resolution = NAN, widest = NAN;
    const struct row *disturbed = NULL, *watched = NULL;
    table_cell(table, "%s", name);
    for (size_t i = 0; i < paths->count; i++) {
        const struct row *row = run_find(run, key_with(paths->items[i], AXIS_CASE, name));
        draft_cost_cell(draft, table, run, row, draft->page ? WITH_INTERVAL : BRIEF);
        widest = fmax(widest, draft_relative_interval(draft, row));
        if (row && row->step.kind && (!watched || clock_faults_is_coarser(row, watched)))
            watched = row;
        resolution = fmax(resolution, row ? row->resolution_ns : NAN);
        disturbed = disturbance_worse(disturbed, row);
    }
    table_cell(table, "%s", draft->page ? "" : number_relative_half_width(widest).text)->mark =
        MARK_FAINT;
    disturbance_add_cell(draft, table, disturbed);
    table_cell(table, "%s", speed_up(draft->view, run, name, fast).text);
    table_cell(table, "%s", draft->mail ? "" : number_duration(resolution).text);
    table_cell(table, "%s", draft->mail ? "" : steps_text(watched));
}

/* Without a sign, these would seem to stay in user space. */
static void note_plain_system_calls(struct draft *draft, const struct run *run,
                                    const struct keys *cases)
{
    g_auto(auto_strings) names = {0};
    for (size_t i = 0; i < cases->count; i++) {
        const struct row *row = run_find(run, key_with(cases->items[i], AXIS_PATH, "libc"));
        if (row && row->status == STATUS_OK && row->entry == ENTRY_KERNEL &&
            !row_may_avoid_kernel(row))
            strings_add(&names, row->key.on[AXIS_CASE]);
    }
    if (names.count && draft->view->count == 1)
        document_note(&draft->doc, "%s %s the kernel on every path, by design.",
                      names_short_list(&names, 4), names.count > 1 ? "enter" : "enters");
}

static void add_time_table(struct draft *draft, const struct run *run)
{
    g_auto(auto_grid) grid = cases_grid(run);
    struct table *table = document_table(&draft->doc);
    table_column(table, ALIGN_LEFT, "case")->breaks =
        !draft->mail && grid.paths.count <= USUAL_PATHS;
    for (size_t i = 0; i < grid.paths.count; i++)
        table_column(table, ALIGN_NUMBER, "%s", grid.paths.items[i].on[AXIS_PATH]);
    table_column(table, ALIGN_NUMBER, "±")->optional = draft->mail;
    TABLE_COLUMNS(table, ALIGN_NUMBER, "as run", "speed-up");
    steps_add_columns(table, draft->mail);
    g_auto(auto_keys) all = {0};
    for (size_t i = 0; i < grid.cases.count; i++)
        if (!clocks_show(draft->view, run, &grid.cases.items[i]))
            keys_add(&all, grid.cases.items[i]);
    g_auto(auto_keys) lines =
        view_select(draft->view, &all, draft_is_brief_mail(draft) ? DRAFT_MAIL_LINES : SIZE_MAX);
    const char *fast = fast_path(run);
    for (size_t i = 0; i < lines.count; i++)
        add_time_line(draft, table, run, &grid.paths, lines.items[i].on[AXIS_CASE], fast);
    if (draft->view->count > 1)
        draft_fold(draft, table, "Paths side by side");
    draft_end_table(draft, table);
    note_plain_system_calls(draft, run, &lines);
    if (lines.count < all.count)
        document_note(&draft->doc, "Not shown: %s. See --full or --case.",
                      names_count(all.count - lines.count, "case"));
}

/* Everything that the summary knows of the typical cost, a line per row. */
static void add_row_table(struct draft *draft, const struct run *run)
{
    const char *unit = view_unit(draft->view, run->measure);
    struct table *table = draft_row_table(draft);
    table_column(table, ALIGN_LEFT, "entry");
    TABLE_COLUMNS(table, ALIGN_NUMBER, unit, "cycles", text_of("mean %s", unit),
                  text_of("%s as run", unit), "all batches", "fastest", "quiet %");
    EACH_ROW (row, run->result) {
        draft_key_cells(table, &row->key, AXIS_NONE);
        /* The probe sees system calls only, and so is not asked about a fault or a VM exit. */
        const bool probed = row->traits.crossing <= CROSSING_SYSCALL || row->entry != ENTRY_UNKNOWN;
        const bool has_entry = row->status == STATUS_OK && probed && run->measure != MEASURE_NONE;
        const struct figures *times = row_times(row);
        table_cell(table, "%s", has_entry ? entry_names[row->entry] : "");
        draft_cost_cell(draft, table, run, row, WITH_INTERVAL);
        table_bounded(table, times->cycles, bound_of(row));
        table_bounded(table, times->ns_mean, view_bound(draft->view, row));
        table_bounded(table, estimate_bare(as_run_ns(row)), disturbance_bound(draft->view, row));
        table_number(table, times->ns_all);
        table_number(table, times->ns_min);
        table_number(table, round(100 * times->quiet_share));
    }
    draft_fold(draft, table,
               run->measure == MEASURE_TIME ? "Every row, with cycles and means" : "Every row");
    draft_end_table(draft, table);
}

static void note_switches(struct draft *draft, const struct run *run)
{
    g_auto(auto_strings) names = {0};
    EACH_ROW (row, run->result)
        if (row->traits.crossing == CROSSING_SWITCH)
            strings_add_once(&names, row->key.on[AXIS_CASE]);
    if (names.count)
        document_note(&draft->doc, "For %s, a call is one context switch: half a round trip.",
                      names_short_list(&names, 3));
}

static void add_calls(struct draft *draft, const struct run *run)
{
    const char *variant = names_variant(&run->usual, AXIS_NONE);
    const char *fast = fast_path(run);
    bool has_speed_up = false;
    EACH_ROW (row, run->result)
        has_speed_up |= *speed_up(draft->view, run, row->key.on[AXIS_CASE], fast).text != '\0';
    const char *interval =
        draft->page ? ", ± the 95% interval" : "; ± is the line's widest 95% interval";
    if (draft->full)
        draft_section(draft, run, run->measure == MEASURE_NONE ? "Calls" : "Cost per call");
    if (draft->view->count == 1 || *variant || run->measure != MEASURE_TIME)
        document_paragraph(&draft->doc, "%s%s%s.%s", draft_cells_title(draft, run, "call"),
                           names_around(" with ", variant, ""),
                           shows_intervals(draft->view, run) && !draft->mail ? interval : "",
                           has_speed_up ? text_of(" Speed-up is syscall ÷ %s.", fast) : "");
    add_time_table(draft, run);
}

static bool has_calls(const struct view *view, const struct run *run)
{
    EACH_ROW (row, run->result)
        if (is_in_table(view, run, row))
            return !crossings_stand_alone(run);
    return !crossings_stand_alone(run) && !view_clocks(view, run)->has_suite;
}

void cases_add(struct draft *draft, const struct run *run)
{
    if (has_calls(draft->view, run))
        add_calls(draft, run);
    crossings_add(draft, run);
    note_switches(draft, run);
    clocks_add(draft, run);
    if (draft->full)
        add_row_table(draft, run);
    agreement_add(draft, run);
}

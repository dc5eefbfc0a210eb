#include "report/pages/matrix/plots.h"

#include "report/names.h"
#include "report/pages/bars.h"
#include "report/pages/draft_plot.h"
#include "report/pages/run/crossings.h"
#include "report/pages/run/plots.h"
#include "util/text.h"

/* Up to this many results, a plot has room for every case. Up to this many cases, each has one. */
enum { FEW = 3 };

static void add_case_plot(struct draft *draft, const char *name)
{
    struct plot *plot = draft_plot(draft, NULL, PLOT_ROWS, name,
                                   text_of("Cost of %s by result and path", name), "");
    EACH_RUN (run, draft->view)
        EACH_ROW (row, run->result) {
            const char *path = row->key.on[AXIS_PATH];
            if (view_shares_axis(draft->view, run) && row == run_timed(run, name, path) &&
                crossings_cost_is_whole(row))
                draft_plot_cost(draft, plot, plot_series(plot, path, path), draft_plot_name(run),
                                row);
        }
}

/* The headline cases; where there are none, or few cases at all, the first cases. */
static struct strings plotted_cases(const struct draft *draft)
{
    const uint32_t traits[] = {TRAIT_PRECISE_TIME, TRAIT_MINIMAL, TRAIT_RANDOM};
    g_auto(auto_keys) all = bars_all_cases(draft);
    struct strings names = {0};
    for (size_t i = 0; i < G_N_ELEMENTS(traits); i++) {
        const char *name = view_headline(draft->view, traits[i]);
        if (*name && (traits[i] != TRAIT_RANDOM || draft->view->count > FEW))
            strings_add(&names, name);
    }
    const bool takes_any = draft->view->count > FEW && (!names.count || all.count <= FEW);
    for (size_t i = 0; takes_any && i < MIN(all.count, FEW); i++)
        strings_add_once(&names, all.items[i].on[AXIS_CASE]);
    return names;
}

static void add_path_plot(struct draft *draft, const char *path)
{
    struct plot *plot = draft_plot(draft, NULL, PLOT_ROWS, text_of("cost-%s", path),
                                   text_of("Cost by case on the %s path", path), "");
    g_auto(auto_keys) cases = {0};
    EACH_RUN (run, draft->view)
        EACH_ROW (row, run->result)
            if (row->traits.suite != SUITE_CROSSINGS)
                keys_add(&cases, key_usual(row->key.on[AXIS_CASE], path));
    for (size_t i = 0; i < cases.count; i++) {
        const char *name = cases.items[i].on[AXIS_CASE];
        EACH_RUN (run, draft->view)
            if (view_shares_axis(draft->view, run))
                draft_plot_cost(draft, plot, draft_plot_name(run), name,
                                run_timed(run, name, path));
    }
}

static void add_spread_plot(struct draft *draft)
{
    g_auto(auto_keys) all = bars_all_cases(draft);
    const char *name = names_or(view_headline(draft->view, TRAIT_PRECISE_TIME),
                                all.count ? all.items->on[AXIS_CASE] : "");
    struct plot *plot =
        plots_begin_spread(draft, NULL, text_of("Spread of all batches of %s", name));
    EACH_RUN (run, draft->view)
        for (size_t i = 0; i < USUAL_PATHS; i++)
            plots_add_spread(draft, plot, draft_plot_name(run),
                             run_timed(run, name, usual_paths[i]));
}

/* A plot that repeats the bars keeps its files, whose names scripts know. */
static void leave_out_repeats(struct document *doc, size_t first)
{
    for (size_t i = first + 1; i < doc->block_count && doc->blocks[first].plot->kind == PLOT_BARS;
         i++)
        doc->blocks[i].plot->is_files_only =
            plot_repeats(doc->blocks[i].plot, doc->blocks[first].plot);
}

static void add_cost_plots(struct draft *draft)
{
    const size_t first = draft->doc.block_count;
    bars_add(draft);
    g_auto(auto_strings) names = plotted_cases(draft);
    for (size_t i = 0; i < names.count; i++)
        add_case_plot(draft, names.items[i]);
    leave_out_repeats(&draft->doc, first);
    crossings_plot(draft);
    if (draft->view->count > FEW)
        return;
    for (size_t i = 0; i < USUAL_PATHS; i++)
        add_path_plot(draft, usual_paths[i]);
    plots_add_by_size(draft);
}

/* Times and counts never share an axis. */
void plots_add_of_results(struct draft *draft)
{
    const struct run *const *anchors = draft->view->anchors;
    if (!draft->page || !(anchors[MEASURE_TIME] || anchors[MEASURE_INSTRUCTIONS]))
        return;
    document_heading(&draft->doc, "Plots");
    const size_t first = draft->doc.block_count;
    if (anchors[MEASURE_TIME]) {
        add_cost_plots(draft);
        add_spread_plot(draft);
    }
    if (anchors[MEASURE_INSTRUCTIONS]) {
        draft->measure = MEASURE_INSTRUCTIONS;
        add_cost_plots(draft);
        draft->measure = MEASURE_TIME;
    }
    for (size_t i = first; i < draft->doc.block_count; i++)
        draft_plot_credit(draft, draft->doc.blocks[i].plot);
}

#include "report/pages/matrix/plots.h"

#include "report/pages/draft_plot.h"
#include "report/pages/run/crossings.h"
#include "report/pages/run/plots.h"
#include "util/text.h"

/* Up to this many results, a plot has room for every case. */
enum { FEW = 3 };

static void add_headline_plot(struct draft *draft, uint32_t traits)
{
    const char *name = view_headline(draft->view, traits);
    struct plot *plot =
        draft_plot_of_paths(draft, NULL, PLOT_ROWS, name, text_of("%s by result and path", name),
                            "Bars are 95% intervals, where the result has them.");
    EACH_RUN (run, draft->view)
        for (size_t i = 0; view_shares_axis(draft->view, run) && i < USUAL_PATHS; i++)
            draft_plot_cost(draft, plot, usual_paths[i], draft_plot_name(run),
                            run_timed(run, name, usual_paths[i]));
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
    const char *name = view_headline(draft->view, TRAIT_PRECISE_TIME);
    struct plot *plot =
        plots_begin_spread(draft, NULL, text_of("Spread of all batches of %s", name));
    EACH_RUN (run, draft->view)
        for (size_t i = 0; i < USUAL_PATHS; i++)
            plots_add_spread(plot, usual_paths[i], draft_plot_name(run),
                             run_timed(run, name, usual_paths[i]));
}

static void add_cost_plots(struct draft *draft)
{
    add_headline_plot(draft, TRAIT_PRECISE_TIME);
    add_headline_plot(draft, TRAIT_MINIMAL);
    crossings_plot(draft);
    if (draft->view->count <= FEW) {
        for (size_t i = 0; i < USUAL_PATHS; i++)
            add_path_plot(draft, usual_paths[i]);
        plots_add_by_size(draft);
    } else {
        add_headline_plot(draft, TRAIT_RANDOM);
    }
}

/* Times and counts never share an axis. */
void plots_add_of_results(struct draft *draft)
{
    const struct run *const *anchors = draft->view->anchors;
    if (!draft->page || !(anchors[MEASURE_TIME] || anchors[MEASURE_INSTRUCTIONS]))
        return;
    document_heading(&draft->doc, "Plots");
    if (anchors[MEASURE_TIME]) {
        add_cost_plots(draft);
        add_spread_plot(draft);
    }
    if (anchors[MEASURE_INSTRUCTIONS]) {
        draft->measure = MEASURE_INSTRUCTIONS;
        add_cost_plots(draft);
        draft->measure = MEASURE_TIME;
    }
}

/* Plots of several results. */
#include "report/sections/sections.h"

/* Up to this many results, a plot has room for every case. */
enum { FEW = 3 };

static void add_case_plot(struct draft *draft, const char *name)
{
    const struct view *view = draft->view;
    struct plot *plot =
        begin_plot(draft, NULL, PLOT_ROWS, name, words_of("%s by result and path", name).text,
                   "Bars are 95% intervals, where the result has them.");
    reserve_path_colours(plot);
    for (const struct run *run = view->runs; run < view->runs + view->count; run++)
        for (size_t i = 0; i < USUAL_PATHS; i++)
            plot_add(plot, usual_paths[i], plot_name(run).text,
                     cost_of(run_timed(run, name, usual_paths[i])));
}

static void add_path_plot(struct draft *draft, const struct keys *all, const char *path)
{
    const struct view *view = draft->view;
    struct plot *plot = begin_plot(draft, NULL, PLOT_ROWS, words_of("cost-%s", path).text,
                                   words_of("Cost by case on the %s path", path).text, "");
    struct keys cases = {0};
    for (size_t i = 0; i < all->count; i++)
        keys_add(&cases, key_usual(all->items[i].on[AXIS_CASE], path));
    for (size_t i = 0; i < cases.count; i++)
        for (const struct run *run = view->runs; run < view->runs + view->count; run++)
            plot_add(plot, plot_name(run).text, cases.items[i].on[AXIS_CASE],
                     cost_of(run_timed(run, cases.items[i].on[AXIS_CASE], path)));
    keys_free(&cases);
}

static void add_spread_plot(struct draft *draft)
{
    const struct view *view = draft->view;
    struct plot *plot = begin_plot(draft, NULL, PLOT_ROWS, "spread",
                                   "Spread of all batches of " PRECISE_CLOCK, SPREAD_CAPTION);
    reserve_path_colours(plot);
    for (const struct run *run = view->runs; run < view->runs + view->count; run++)
        for (size_t i = 0; i < USUAL_PATHS; i++)
            add_spread(plot, usual_paths[i], plot_name(run).text,
                       run_timed(run, PRECISE_CLOCK, usual_paths[i]));
}

void add_result_plots(struct draft *draft)
{
    if (!draft->page)
        return;
    const bool few = draft->view->count <= FEW;
    struct keys all = all_keys(draft->view);
    document_heading(&draft->doc, "Plots");
    add_case_plot(draft, PRECISE_CLOCK);
    add_case_plot(draft, "getppid");
    for (size_t i = 0; few && i < USUAL_PATHS; i++)
        add_path_plot(draft, &all, usual_paths[i]);
    if (few)
        add_getrandom_plot(draft);
    else
        add_case_plot(draft, "getrandom-16");
    add_spread_plot(draft);
    keys_free(&all);
}

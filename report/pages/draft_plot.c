#include "report/pages/draft_plot.h"

#include "report/names.h"
#include "results/meta.h"
#include "util/text.h"

enum { LONGEST_FILE_NAME = 100 };

/* A plot may be pasted without its page, so the warning goes into the image. */
static const char *plot_warning(const struct run *run)
{
    if (run->measure == MEASURE_INSTRUCTIONS)
        return names_around(" (QEMU CPU ", meta_get(run->result, "boot.cpu_model"), ")");
    return 2 * run->noisy > run->timed ? " (noisy)" : "";
}

const char *draft_plot_name(const struct run *run)
{
    return text_of("%s%s", run->result->name, plot_warning(run));
}

struct plot *draft_plot(struct draft *draft, const struct run *run, enum plot_kind kind,
                        const char *name, const char *title, const char *caption)
{
    const struct view *view = draft->view;
    /* A case's name comes from a file, and here becomes part of a path and a script. */
    g_autofree char *file =
        g_strcanon(g_strndup(name, LONGEST_FILE_NAME), G_CSET_a_2_z G_CSET_DIGITS, '-');
    if (run && view->count > 1) {
        text_append(&file, "-%td", run - view->runs + 1);
        title = text_of("%s: %s", title, run->result->name);
    }
    const bool counts = (run ? run->measure : draft->measure) == MEASURE_INSTRUCTIONS;
    if (counts && !run && view->anchors[MEASURE_TIME])
        text_append(&file, "-instructions");
    struct plot *plot = document_plot(
        &draft->doc, kind, file, run ? text_of("%s%s", title, plot_warning(run)) : title, caption);
    plot->unit = counts ? UNIT_INSTRUCTIONS : UNIT_NS;
    plot->value_label = counts                    ? "instructions per call, not time"
                        : view->options->relative ? "relative cost per call"
                                                  : "ns per call";
    plot->log_values = true;
    return plot;
}

struct plot *draft_plot_of_paths(struct draft *draft, const struct run *run, enum plot_kind kind,
                                 const char *name, const char *title, const char *caption)
{
    struct plot *plot = draft_plot(draft, run, kind, name, title, caption);
    for (size_t i = 0; i < USUAL_PATHS; i++)
        strings_add(&plot->series, usual_paths[i]);
    return plot;
}

static struct estimate cost_for(const struct plot *plot, const struct row *row)
{
    return row_cost_unit(row) == plot->unit ? row_cost(row) : estimate_bare(NAN);
}

struct plot_point *draft_plot_cost_xy(const struct draft *draft, struct plot *plot,
                                      const char *series, double x, const struct row *row)
{
    struct plot_point *point = plot_add_xy(plot, series, x, cost_for(plot, row));
    plot_bound(point, view_bound(draft->view, row));
    return point;
}

void draft_plot_cost(const struct draft *draft, struct plot *plot, const char *series,
                     const char *category, const struct row *row)
{
    plot_bound(plot_add(plot, series, category, cost_for(plot, row)), view_bound(draft->view, row));
}

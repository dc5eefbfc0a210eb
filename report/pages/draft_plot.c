#include "report/pages/draft_plot.h"

#include "report/names.h"
#include "report/pages/subtitle.h"
#include "util/text.h"

enum { LONGEST_FILE_NAME = 100, MOST_DESCRIBED = 4, MOST_NAMED = 12 };

/* A plot may be pasted without its page, so the warning goes into the image. */
static const char *warning_of(const struct run *run)
{
    return 2 * run->noisy > run->timed ? " (noisy)" : "";
}

const char *draft_plot_name(const struct run *run)
{
    return text_of("%s%s", run->result->name, warning_of(run));
}

void draft_plot_explain_unit(const struct draft *draft, struct plot *plot)
{
    if (draft->view->options->relative)
        strings_add_printf(&plot->subtitle, "One unit is the cost of %s",
                           draft->view->unit_meaning);
}

static bool is_taken(const struct document *doc, const char *name)
{
    for (const struct block *block = doc->blocks; block != doc->blocks + doc->block_count; block++)
        if (block->plot && block->plot->point_count && g_str_equal(block->plot->name, name))
            return true;
    return false;
}

static struct plot *begin(struct draft *draft, const struct run *run, enum plot_kind kind,
                          const char *name, const char *title)
{
    const struct view *view = draft->view;
    /* A case's name comes from a file, and here becomes part of a path and a script. */
    g_autofree char *file =
        g_strcanon(g_strndup(name, LONGEST_FILE_NAME), G_CSET_a_2_z G_CSET_DIGITS, '-');
    if (run && view->count > 1)
        text_append(&file, "-%td", run - view->runs + 1);
    if (run)
        title =
            text_of("%s%s%s", title, names_around(": ", run->result->name, ""), warning_of(run));
    const bool counts = (run ? run->measure : draft->measure) == MEASURE_INSTRUCTIONS;
    if (counts && !run && view->anchors[MEASURE_TIME])
        text_append(&file, "-instructions");
    while (is_taken(&draft->doc, file))
        text_append(&file, "-other");
    struct plot *plot = document_plot(&draft->doc, kind, file, title, "");
    plot->unit = counts ? UNIT_INSTRUCTIONS : UNIT_NS;
    plot->value_label = counts                    ? "instructions per call, not time"
                        : view->options->relative ? "relative cost per call"
                                                  : "ns per call";
    plot->log_values = kind != PLOT_BARS;
    return plot;
}

struct plot *draft_plot_along(struct draft *draft, const struct run *run, enum axis axis,
                              enum plot_kind kind, const char *name, const char *title)
{
    struct plot *plot = begin(draft, run, kind, name, title);
    /* Along an axis, the labels of the rows say what else sets them apart. */
    subtitle_add_one(plot, run->result, axis == AXIS_WORKER ? NULL : run->usual.on[AXIS_WORKER],
                     axis == AXIS_NONE ? names_variant(&run->usual, AXIS_NONE) : "");
    draft_plot_explain_unit(draft, plot);
    return plot;
}

struct plot *draft_plot(struct draft *draft, const struct run *run, enum plot_kind kind,
                        const char *name, const char *title, const char *caption)
{
    struct plot *plot = run ? draft_plot_along(draft, run, AXIS_NONE, kind, name, title)
                            : begin(draft, NULL, kind, name, title);
    plot->caption = caption;
    plot->sources = run ? NULL : g_hash_table_new(NULL, NULL);
    return plot;
}

static bool share_cpu(const struct result *one, const struct result *other)
{
    return g_str_equal(subtitle_cpu(one), subtitle_cpu(other));
}

static bool has_one_cpu(struct subset results)
{
    for (size_t i = 1; i < results.count; i++)
        if (!share_cpu(results.results[0], results.results[i]))
            return false;
    return true;
}

/* A line for each CPU model, which names its results. */
static void add_subtitle_by_cpu(struct plot *plot, struct subset results)
{
    const struct result *sorted[MOST_NAMED];
    struct subtitle_source groups[MOST_NAMED];
    bool taken[MOST_NAMED] = {0};
    size_t count = 0, used = 0;
    for (size_t first = 0; first < results.count; first++) {
        g_auto(auto_strings) names = {0};
        for (size_t i = first; i < results.count; i++) {
            if (taken[i] || !share_cpu(results.results[first], results.results[i]))
                continue;
            taken[i] = true;
            sorted[used++] = results.results[i];
            strings_add(&names, results.results[i]->name);
        }
        if (names.count)
            groups[count++] = (struct subtitle_source){names_list(&names, MOST_NAMED),
                                                       {sorted + used - names.count, names.count}};
    }
    subtitle_add(plot, groups, count);
}

static void add_cpus_to_rows(const struct view *view, struct plot *plot)
{
    EACH_RUN (run, view) {
        const char *name = draft_plot_name(run);
        for (size_t i = 0; i < plot->categories.count; i++)
            if (g_str_equal(plot->categories.items[i], name))
                text_append(&plot->categories.items[i], ", %s",
                            names_or(subtitle_cpu(run->result), "unknown CPU"));
    }
}

/* Of too many results to describe each, the subtitle or else the row still tells the CPU. */
static void describe_many(const struct view *view, struct plot *plot, struct subset results)
{
    const bool is_mixed = !has_one_cpu(results);
    if (is_mixed && results.count <= MOST_NAMED)
        return add_subtitle_by_cpu(plot, results);
    subtitle_add_pooled(plot, results, names_count(results.count, "result"));
    if (is_mixed)
        add_cpus_to_rows(view, plot);
}

void draft_plot_credit(const struct draft *draft, struct plot *plot)
{
    const struct view *view = draft->view;
    g_autofree const struct result **shown = g_new(const struct result *, view->count);
    g_autofree struct subtitle_source *sources = g_new(struct subtitle_source, view->count);
    size_t count = 0;
    EACH_RUN (run, view) {
        if (!g_hash_table_contains(plot->sources, run->result))
            continue;
        shown[count] = run->result;
        const char *variant = names_around(" (", names_variant(&run->usual, AXIS_NONE), ")");
        sources[count] = (struct subtitle_source){text_of("%s%s", run->result->name, variant),
                                                  {&shown[count], 1}};
        count++;
    }
    if (count > MOST_DESCRIBED)
        describe_many(view, plot, (struct subset){shown, count});
    else if (count)
        subtitle_add(plot, sources, count);
    draft_plot_explain_unit(draft, plot);
}

struct plot_point *draft_plot_mark(const struct draft *draft, struct plot *plot,
                                   struct plot_point *point, const struct row *row)
{
    if (!point)
        return NULL;
    point->in_kernel = row_may_avoid_kernel(row) && row->entry == ENTRY_KERNEL;
    EACH_RUN (run, draft->view)
        if (plot->sources && run_find(run, row->key) == row)
            g_hash_table_add(plot->sources, (void *)run->result);
    return point;
}

static struct estimate cost_for(const struct plot *plot, const struct row *row)
{
    return row_cost_unit(row) == plot->unit ? row_cost(row) : estimate_bare(NAN);
}

struct plot_point *draft_plot_cost_xy(const struct draft *draft, struct plot *plot,
                                      const char *series, double x, const struct row *row)
{
    struct plot_point *point = plot_add_xy(plot, series, x, cost_for(plot, row));
    return draft_plot_mark(draft, plot, plot_bound(point, view_bound(draft->view, row)), row);
}

void draft_plot_cost(const struct draft *draft, struct plot *plot, const char *series,
                     const char *category, const struct row *row)
{
    struct plot_point *point = plot_add(plot, series, category, cost_for(plot, row));
    draft_plot_mark(draft, plot, plot_bound(point, view_bound(draft->view, row)), row);
}

#include "report/pages/compare/plots.h"

#include "report/document.h"
#include "report/names.h"
#include "report/pages/compare/bounds.h"
#include "report/pages/compare/instructions.h"
#include "report/pages/subtitle.h"
#include "results/stats/values.h"
#include "util/text.h"

enum { MOST_CASES = 60, MOST_GROUPS = 30, HOSTS_IN_A_LABEL = 16 };
/* Beside a change of this factor, smaller ones show only on a logarithmic axis. */
static const double log_axis_factor = 10;

/* Those in which the changes were judged, whichever the table shows. */
static const char *units_of(const struct compare_view *view)
{
    const struct comparison *comparison = view->comparison;
    bool used[UNIT_COUNT] = {0};
    for (size_t i = 0; i < comparison->pair_count; i++)
        for (size_t at = 0; at < comparison->pairs[i].row_count; at++) {
            const struct compared *row = &comparison->pairs[i].rows[at];
            used[row->difference.unit] |= row->timed && words_show_row(view, row);
        }
    if (comparison_is_counted(comparison))
        return "instructions, not time";
    return !used[UNIT_CYCLES] ? "ns"
           : used[UNIT_NS]    ? "cycles, or ns where those decided"
                              : "cycles";
}

/* The points are in percent; they become ratios if one is that large. */
static void choose_axis(struct plot *plot, const struct compare_view *view)
{
    for (size_t i = 0; i < plot->point_count; i++)
        plot->log_values |= fabs(log1p(plot->points[i].value.value / 100)) > log(log_axis_factor);
    plot->value_label =
        text_of("%s: %s", units_of(view), plot->log_values ? "NEW ÷ BASE" : "change in percent");
    plot->reference = plot->log_values ? 1 : 0;
    for (size_t i = 0; plot->log_values && i < plot->point_count; i++)
        plot->points[i].value = estimate_percent_as_ratio(plot->points[i].value);
}

/* Each side has the runs of all its hosts. */
static void add_subtitle(struct plot *plot, const struct compare_view *view)
{
    const struct comparison *comparison = view->comparison;
    g_autoptr(GPtrArray) base = g_ptr_array_new(), new = g_ptr_array_new();
    GPtrArray *const results[SIDES] = {base, new};
    struct subtitle_source sides[SIDES];
    for (int side = 0; side < SIDES; side++) {
        for (size_t i = 0; i < comparison->pair_count; i++)
            if (pair_result(&comparison->pairs[i], side))
                g_ptr_array_add(results[side], (void *)pair_result(&comparison->pairs[i], side));
        const struct side *runs = &comparison->pairs->side[side];
        const char *how_many = comparison->fleet      ? names_count(results[side]->len, "host")
                               : runs->runs.count > 1 ? words_boots(runs)
                                                      : "";
        sides[side] = (struct subtitle_source){
            text_of("%s (%s%s)", side_names[side], view->names[side],
                    names_around(", ", how_many, "")),
            {(const struct result **)results[side]->pdata, results[side]->len}};
    }
    subtitle_add(plot, sides, SIDES);
    if (selection_is_made(&comparison->options.selection))
        strings_add_printf(&plot->subtitle, "Judged%s", words_selection(comparison));
}

static bool enters_needlessly(const struct compared *row, int side)
{
    return row_may_avoid_kernel(row->row) && side_entry(&row->side[side]) == ENTRY_KERNEL;
}

static const char *category_of(const struct compared *row)
{
    const struct key *key = &row->row->key;
    const bool before = enters_needlessly(row, BASE), after = enters_needlessly(row, NEW);
    return text_of("%s%s%s%s", key->on[AXIS_CASE],
                   names_around(", ", names_variant(key, AXIS_NONE), ""),
                   row->difference.by_mean ? " (mean)" : "",
                   before == after ? "" : text_of(" (* in %s)", side_names[after ? NEW : BASE]));
}

/* "+20.4% ±0.2", with the digits of the table. */
static const char *percent_words(struct estimate percent, enum bound bound, bool exact)
{
    if (exact && !bound)
        return text_of("%s%%", instructions_percent(percent.value));
    const struct number number = number_bounded_percent(words_rounded_percent(percent), bound);
    const int length = (int)strcspn(number.text, " ");
    return text_of("%.*s%%%s", length, number.text, number.text + length);
}

static void plot_row(struct plot *plot, const struct compared *row)
{
    const char *category = category_of(row), *path = row->row->key.on[AXIS_PATH];
    if (plot->categories.count >= MOST_CASES && !strings_contain(&plot->categories, category))
        return;
    enum bound bound;
    const struct estimate percent =
        bounds_percent(row, row->difference.by_mean ? MEAN : TYPICAL, &bound);
    const bool exact = difference_is_exact(&row->difference);
    struct plot_point *point = plot_add(plot, plot_series(plot, path, path), category,
                                        exact ? estimate_bare(percent.value) : percent);
    if (!plot_bound(point, bound))
        return;
    point->figure = percent_words(percent, bound, exact);
    point->in_kernel = enters_needlessly(row, BASE) || enters_needlessly(row, NEW);
}

void plots_add_of_pair(struct document *doc, const struct compare_view *view,
                       const struct pair *pair)
{
    struct plot *plot =
        pair->counted
            ? document_plot(doc, PLOT_ROWS, "changes", "Change of instructions from BASE to NEW",
                            "Each call's count. Changed calls come first, and the table has any "
                            "that do not fit.")
            : document_plot(doc, PLOT_ROWS, "changes", "Change of cost from BASE to NEW",
                            "Each call's typical cost, or its mean where that decided. Changed "
                            "calls come first, and the table has any that do not fit.");
    add_subtitle(plot, view);
    plot->lines_note = "whiskers: the intervals by which the changes were judged";
    plot->kernel_note = "* entered the kernel, although called through libc or the vDSO: "
                        "on both sides, unless its row names one";
    for (size_t i = 0; i < pair->row_count; i++)
        if (words_show_row(view, &pair->rows[pair->order[i]]))
            plot_row(plot, &pair->rows[pair->order[i]]);
    choose_axis(plot, view);
}

/* NULL if the host has none. */
static const struct compared *largest_finding(const struct pair *pair)
{
    const struct compared *row = pair_largest_change(pair, &(double){0});
    return row && row->verdict != VERDICT_SAME ? row : NULL;
}

static enum bound bound_of_findings(const struct host_group *group)
{
    struct bound_vote vote = {0};
    for (size_t i = 0; i < group->count; i++) {
        const struct compared *row = largest_finding(group->pairs[i]);
        if (row)
            bound_vote_add(&vote, bounds_of_change(row));
    }
    return bound_vote_median(&vote);
}

static void plot_group(struct plot *plot, const struct host_group *group, bool counted)
{
    static const char *const series[] = {"median system call", "median other call",
                                         "largest finding"};
    const enum bound bounds[] = {bounds_of_median(group->pairs, group->count, true),
                                 bounds_of_median(group->pairs, group->count, false),
                                 bound_of_findings(group)};
    struct values percents[G_N_ELEMENTS(series)] = {0};
    bool in_kernel = false;
    for (size_t i = 0; i < group->count; i++) {
        const struct compared *row = largest_finding(group->pairs[i]);
        values_add(&percents[0], pair_median_percent(group->pairs[i], true));
        values_add(&percents[1], pair_median_percent(group->pairs[i], false));
        values_add(&percents[2], row ? compared_decisive_percent(row).value : NAN);
        in_kernel |= row && enters_needlessly(row, NEW);
    }
    const char *label =
        text_of("%s: %s", verdict_name(group->verdict), groups_name_hosts(group, HOSTS_IN_A_LABEL));
    for (size_t i = 0; i < G_N_ELEMENTS(series); i++) {
        struct values *of = &percents[i];
        values_sort(of);
        const struct estimate range = estimate_within(
            values_quantile(of, 0.5), values_quantile(of, 0), values_quantile(of, 1));
        struct plot_point *point = plot_add(plot, plot_series(plot, series[i], NULL), label, range);
        values_free(of);
        if (!plot_bound(point, bounds[i]))
            continue;
        const struct estimate rounded = estimate_bare(round(10 * range.value) / 10);
        point->figure = text_of("%s%%", counted ? instructions_percent(range.value)
                                                : number_bounded_percent(rounded, bounds[i]).text);
        point->in_kernel = in_kernel && i == G_N_ELEMENTS(series) - 1;
    }
}

void plots_add_of_fleet(struct document *doc, const struct compare_view *view,
                        const struct host_groups *groups)
{
    const bool counted = comparison_is_counted(view->comparison);
    struct plot *plot = document_plot(doc, PLOT_ROWS, "changes",
                                      counted ? "Change of instructions by group of hosts"
                                              : "Change of cost by group of hosts",
                                      "");
    add_subtitle(plot, view);
    plot->lines_note =
        "point: the group's median host; whiskers: from its lowest host to its highest";
    plot->kernel_note = "* entered the kernel in NEW, although called through libc or the vDSO";
    for (size_t i = 0; i < MIN(groups->count, MOST_GROUPS); i++)
        plot_group(plot, &groups->items[i], counted);
    choose_axis(plot, view);
}

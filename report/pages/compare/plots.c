#include "report/pages/compare/plots.h"

#include "report/document.h"
#include "report/names.h"
#include "report/pages/compare/bounds.h"
#include "results/stats/values.h"
#include "util/text.h"

enum { MOST_CASES = 60, MOST_GROUPS = 30, HOSTS_IN_A_LABEL = 16 };
/* Beside a change of this factor, smaller ones show only on a logarithmic axis. */
static const double log_axis_factor = 10;

/* The points are in percent; they become ratios if one is that large. */
static void choose_axis(struct plot *plot, bool counted)
{
    for (size_t i = 0; i < plot->point_count; i++)
        plot->log_values |= fabs(log1p(plot->points[i].value.value / 100)) > log(log_axis_factor);
    plot->value_label = plot->log_values ? "NEW ÷ BASE" : "change (%)";
    if (counted)
        plot->value_label = text_of("instructions, not time: %s", plot->value_label);
    plot->reference = plot->log_values ? 1 : 0;
    for (size_t i = 0; plot->log_values && i < plot->point_count; i++)
        plot->points[i].value = estimate_percent_as_ratio(plot->points[i].value);
}

static void plot_row(struct plot *plot, const struct compared *row)
{
    const struct key *key = &row->row->key;
    const char *category =
        text_of("%s%s%s", key->on[AXIS_CASE], names_around(", ", names_variant(key, AXIS_NONE), ""),
                row->difference.by_mean ? " (mean)" : "");
    const struct estimate percent = compared_decisive_percent(row);
    const bool exact = difference_is_exact(&row->difference);
    if (plot->categories.count < MOST_CASES || strings_contain(&plot->categories, category))
        plot_bound(plot_add(plot, key->on[AXIS_PATH], category,
                            exact ? estimate_bare(percent.value) : percent),
                   bounds_of_change(row));
}

void plots_add_of_pair(struct document *doc, const struct pair *pair)
{
    struct plot *plot =
        pair->counted
            ? document_plot(
                  doc, PLOT_ROWS, "changes", "Change of instructions from BASE to NEW",
                  "Each call's count, with an interval if it varies. Changed calls come first, "
                  "and the table has any that do not fit. To the right of the line are more "
                  "instructions.")
            : document_plot(doc, PLOT_ROWS, "changes", "Change of cost from BASE to NEW",
                            "Each call's typical cost, or its mean where that decided, with the "
                            "interval if there is one. Changed calls come first, and the table has "
                            "any that do not fit. To the right of the line is slower.");
    /* In the order of the files, a path keeps its colour from one page to the next. */
    for (size_t i = 0; i < pair->row_count; i++)
        if (pair->rows[i].timed)
            strings_add_once(&plot->series, pair->rows[i].row->key.on[AXIS_PATH]);
    for (size_t i = 0; i < pair->row_count; i++)
        plot_row(plot, &pair->rows[pair->order[i]]);
    choose_axis(plot, pair->counted);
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

static void plot_group(struct plot *plot, const struct host_group *group)
{
    static const char *const series[] = {"median system call", "median other call",
                                         "largest finding"};
    const enum bound bounds[] = {bounds_of_median(group->pairs, group->count, true),
                                 bounds_of_median(group->pairs, group->count, false),
                                 bound_of_findings(group)};
    struct values percents[G_N_ELEMENTS(series)] = {0};
    for (size_t i = 0; i < group->count; i++) {
        const struct compared *row = largest_finding(group->pairs[i]);
        values_add(&percents[0], pair_median_percent(group->pairs[i], true));
        values_add(&percents[1], pair_median_percent(group->pairs[i], false));
        values_add(&percents[2], row ? compared_decisive_percent(row).value : NAN);
    }
    const char *label =
        text_of("%s: %s", verdict_name(group->verdict), groups_name_hosts(group, HOSTS_IN_A_LABEL));
    for (size_t i = 0; i < G_N_ELEMENTS(series); i++) {
        struct values *of = &percents[i];
        values_sort(of);
        const struct estimate range = estimate_within(
            values_quantile(of, 0.5), values_quantile(of, 0), values_quantile(of, 1));
        plot_bound(plot_add(plot, series[i], label, range), bounds[i]);
        values_free(of);
    }
}

void plots_add_of_fleet(struct document *doc, const struct host_groups *groups, bool counted)
{
    struct plot *plot = document_plot(
        doc, PLOT_ROWS, "changes",
        counted ? "Change of instructions by group of hosts" : "Change of cost by group of hosts",
        "The point is the group's median host, and the bar runs from its "
        "lowest to its highest. To the right of the line is slower.");
    for (size_t i = 0; i < MIN(groups->count, MOST_GROUPS); i++)
        plot_group(plot, &groups->items[i]);
    choose_axis(plot, counted);
}

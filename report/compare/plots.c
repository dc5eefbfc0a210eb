/* The plot of the changes: by call for one pair, by group of hosts for a fleet. */
#include <gsl/gsl_sort_double.h>
#include <gsl/gsl_statistics_double.h>
#include <stdlib.h>

#include "report/compare/parts.h"

enum { MOST_CASES = 60, MOST_GROUPS = 30, HOSTS_IN_A_LABEL = 16 };
/* Beside a change of this factor, smaller ones show only on a logarithmic axis. */
#define LOG_AXIS_FACTOR 10.0

/* The points are in percent; they become ratios if one dwarfs the rest. */
static void choose_axis(struct plot *plot)
{
    for (size_t i = 0; i < plot->point_count; i++)
        plot->log_values |= fabs(log1p(plot->points[i].value.value / 100)) > log(LOG_AXIS_FACTOR);
    plot->value_label = plot->log_values ? "NEW ÷ BASE" : "change (%)";
    plot->reference = plot->log_values ? 1 : 0;
    for (size_t i = 0; plot->log_values && i < plot->point_count; i++)
        plot->points[i].value = as_ratio(plot->points[i].value);
}

static void plot_row(struct plot *plot, const struct compared_row *row)
{
    char *variant = variant_name(row->key);
    char *category = g_strdup_printf("%s%s%s%s", row->key->on[AXIS_CASE], *variant ? ", " : "",
                                     variant, row->timing.by_mean ? " (mean)" : "");
    if (plot->categories.count < MOST_CASES || strings_contain(&plot->categories, category))
        plot_add(plot, row->key->on[AXIS_PATH], category, decisive_percent(row));
    free(variant);
    free(category);
}

void add_change_plot(struct document *doc, const struct pair *pair)
{
    struct plot *plot =
        document_plot(doc, PLOT_ROWS, "changes", "Change of cost from BASE to NEW",
                      "Each call's typical cost, or its mean where that decided, with the "
                      "interval if there is one. Changed calls come first, and the table has "
                      "any that do not fit. To the right of the line is slower.");
    /* In the order of the files, a path keeps its colour from one page to the next. */
    for (size_t i = 0; i < pair->row_count; i++)
        if (pair->rows[i].timed &&
            !strings_contain(&plot->series, pair->rows[i].key->on[AXIS_PATH]))
            strings_add(&plot->series, pair->rows[i].key->on[AXIS_PATH]);
    for (size_t i = 0; i < pair->row_count; i++)
        plot_row(plot, &pair->rows[pair->order[i]]);
    choose_axis(plot);
}

static double system_calls(const struct pair *pair)
{
    return median_percent(pair, true);
}

static double other_calls(const struct pair *pair)
{
    return median_percent(pair, false);
}

static double largest_finding(const struct pair *pair)
{
    const struct compared_row *row = telling_row(pair, &(double){0});
    return row && row->verdict != VERDICT_SAME ? decisive_percent(row).value : NAN;
}

static void plot_group(struct plot *plot, const struct host_group *group, const char *series,
                       double (*figure)(const struct pair *))
{
    double *figures = g_malloc0_n(group->count, sizeof *figures);
    size_t count = 0;
    for (size_t i = 0; i < group->count; i++) {
        figures[count] = figure(group->pairs[i]);
        count += !isnan(figures[count]);
    }
    if (count) {
        char *hosts = group_hosts_text(group, HOSTS_IN_A_LABEL);
        char *label = g_strdup_printf("%s: %s", verdict_name(group->verdict), hosts);
        gsl_sort(figures, 1, count);
        plot_add(plot, series, label,
                 (struct estimate){gsl_stats_median_from_sorted_data(figures, 1, count), figures[0],
                                   figures[count - 1]});
        free(hosts);
        free(label);
    }
    free(figures);
}

void add_fleet_plot(struct document *doc, const struct comparison *comparison)
{
    struct plot *plot =
        document_plot(doc, PLOT_ROWS, "changes", "Change of cost by group of hosts",
                      "The point is the group's median host, and the bar runs from its "
                      "lowest to its highest. To the right of the line is slower.");
    for (size_t i = 0; i < comparison->group_count && i < MOST_GROUPS; i++) {
        plot_group(plot, &comparison->groups[i], "median system call", system_calls);
        plot_group(plot, &comparison->groups[i], "median other call", other_calls);
        plot_group(plot, &comparison->groups[i], "largest finding", largest_finding);
    }
    choose_axis(plot);
}

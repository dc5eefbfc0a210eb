/* A fleet by groups of hosts, so that hundreds fit on a screen. */
#include <gsl/gsl_statistics_double.h>
#include <stdlib.h>

#include "report/compare/parts.h"
#include "report/number.h"
#include "util/memory.h"

enum { HOSTS_IN_A_CELL = 60 };

const struct compared_row *telling_row(const struct pair *pair, double *size)
{
    const struct compared_row *telling = NULL;
    for (size_t i = 0; i < pair->row_count; i++) {
        const struct compared_row *row = &pair->rows[i];
        const double own = fabs(decisive_percent(row).value);
        if (row->verdict == pair->verdict && own > *size) {
            *size = own;
            telling = row;
        }
    }
    return telling;
}

/* The median shift, when most of the hosts have one. */
static bool common_shift(const struct pair *const *pairs, size_t count, struct entry_shift *common)
{
    double *figures = g_malloc0_n(3 * count, sizeof *figures);
    size_t used = 0;
    for (size_t i = 0; i < count; i++) {
        const struct entry_shift *shift = &pairs[i]->shift;
        if (!shift->rows || (used && shift->unit != common->unit))
            continue;
        *common = *shift;
        figures[used] = shift->change;
        figures[count + used] = shift->change_ns;
        figures[2 * count + used++] = shift->share;
    }
    if (used) {
        common->change = gsl_stats_median(figures, 1, used);
        common->change_ns = gsl_stats_median(figures + count, 1, used);
        common->share = gsl_stats_median(figures + 2 * count, 1, used);
    }
    free(figures);
    return 2 * used > count;
}

static char *quoted_details(const struct pair *const *pairs, size_t count)
{
    char *first = objection_details(pairs[0]);
    bool alike = true;
    for (size_t i = 1; i < count && alike; i++) {
        char *other = objection_details(pairs[i]);
        alike = g_str_equal(first, other);
        free(other);
    }
    if (alike || !*first)
        return first;
    char *text = g_strdup_printf("%s, for one: %s", pairs[0]->host, first);
    free(first);
    return text;
}

/* The evidence for hosts of one verdict: what they said, or how far their costs moved. */
static char *evidence(const struct compare_view *view, const struct pair *const *pairs,
                      size_t count)
{
    const enum verdict verdict = pairs[0]->verdict;
    if (verdict != VERDICT_FALLBACK && verdict != VERDICT_SLOWER &&
        (verdict < VERDICT_INCONCLUSIVE || verdict > VERDICT_FASTER))
        return quoted_details(pairs, count);
    struct entry_shift shift = {0};
    if (verdict != VERDICT_FALLBACK && verdict != VERDICT_INCONCLUSIVE &&
        common_shift(pairs, count, &shift) && (shift.change < 0) == (verdict == VERDICT_FASTER))
        return shift_figures(view, &shift);
    const struct compared_row *most = NULL;
    double size = 0;
    for (size_t i = 0; i < count; i++) {
        const struct compared_row *row = telling_row(pairs[i], &size);
        most = row ? row : most;
    }
    if (!most)
        return g_strdup("");
    char *name = row_name(most->key), *figures = row_figures(view, most);
    char *text = g_strdup_printf("at %s %s, %s", verdict == VERDICT_FASTER ? "best" : "worst", name,
                                 figures);
    free(name);
    free(figures);
    return text;
}

void add_groups(struct document *doc, const struct compare_view *view, size_t longest_host_list)
{
    for (size_t i = 0; i < view->comparison->group_count; i++) {
        const struct host_group *group = &view->comparison->groups[i];
        const char *model = group->cpu_model;
        if (group->verdict >= VERDICT_SAME) {
            document_item(doc, "%zu %s%s%s%s", group->count, group->cause, *model ? " (" : "",
                          model, *model ? ")" : "");
            continue;
        }
        char *hosts = group_hosts_text(group, longest_host_list);
        char *details = evidence(view, group->pairs, group->count);
        document_item(doc, "%s: %s%s%s (%s, %zu host%s%s%s)", hosts, group->cause,
                      *details ? "; " : "", details, verdict_name(group->verdict), group->count,
                      plural(group->count), *model ? ", " : "", model)
            ->mark = verdict_mark(group->verdict);
        free(hosts);
        free(details);
    }
}

struct sighting {
    const struct difference *difference;
    const char *host;
};

static int difference_order(const struct difference *a, const struct difference *b)
{
    int order = (int)a->aspect - (int)b->aspect;
    order = order ? order : strcmp(a->key, b->key);
    order = order ? order : strcmp(a->base, b->base);
    return order ? order : strcmp(a->new, b->new);
}

static int by_difference(const void *left, const void *right)
{
    const struct sighting *a = left, *b = right;
    return difference_order(a->difference, b->difference);
}

static void add_change(struct document *doc, const struct sighting *sightings, size_t count)
{
    const char **hosts = g_new0(const char *, count);
    for (size_t i = 0; i < count; i++)
        hosts[i] = sightings[i].host;
    char *ranges = host_ranges(hosts, count, SIZE_MAX);
    if (strlen(ranges) > HOSTS_IN_A_CELL) {
        free(ranges);
        ranges = g_strdup_printf("%zu host%s", count, plural(count));
    }
    const struct difference *item = sightings->difference;
    document_item(doc, "%s: %s → %s, on %s", item->name, *item->base ? item->base : "(none)",
                  *item->new ? item->new : "(none)", ranges);
    free(ranges);
    free(hosts);
}

void add_fleet_changes(struct document *doc, const struct comparison *comparison, size_t most)
{
    struct sighting *all = NULL;
    size_t count = 0, distinct = 0;
    for (size_t i = 0; i < comparison->pair_count; i++) {
        const struct pair *pair = &comparison->pairs[i];
        for (size_t d = 0; d < pair->differences.count; d++)
            *APPEND(all, count) = (struct sighting){&pair->differences.items[d], pair->host};
    }
    document_heading(doc, "What changed on the machines");
    if (!all) {
        document_paragraph(doc, "Nothing that the results record.");
        return;
    }
    qsort(all, count, sizeof *all, by_difference);
    for (size_t first = 0, end = 0; first < count; first = end) {
        while (end < count && by_difference(&all[first], &all[end]) == 0)
            end++;
        if (distinct++ < most)
            add_change(doc, &all[first], end - first);
    }
    if (distinct > most)
        document_item(doc, "and %zu more, which --format json lists", distinct - most);
    free(all);
}

static void add_host(struct table *table, const struct compare_view *view,
                     const struct host_group *group, const struct pair *pair)
{
    char *details = evidence(view, &pair, 1), *counts = count_verdicts(pair->counts);
    table_cell(table, "%s", pair->host);
    table_cell(table, "%s", verdict_name(pair->verdict))->mark = verdict_mark(pair->verdict);
    table_cell(table, "%s%s%s", group->cause, *details ? "; " : "", details);
    for (int kernel = 1; kernel >= 0; kernel--)
        table_difference(table, without_interval(round(10 * median_percent(pair, kernel)) / 10));
    table_cell(table, "%s", counts);
    table_cell(table, "%s", pair_cpu_model(pair));
    free(details);
    free(counts);
}

void add_host_table(struct document *doc, const struct compare_view *view)
{
    const struct comparison *comparison = view->comparison;
    struct table *table = document_table(doc);
    table_column(table, ALIGN_LEFT, "host");
    table_column(table, ALIGN_LEFT, "verdict");
    table_column(table, ALIGN_LEFT, "cause");
    table_column(table, ALIGN_NUMBER, "system calls %%");
    table_column(table, ALIGN_NUMBER, "other calls %%");
    table_column(table, ALIGN_LEFT, "rows");
    table_column(table, ALIGN_LEFT, "CPU");
    table->folded = g_strdup_printf("All %zu hosts", comparison->pair_count);
    for (size_t g = 0; g < comparison->group_count; g++)
        for (size_t i = 0; i < comparison->groups[g].count; i++)
            add_host(table, view, &comparison->groups[g], comparison->groups[g].pairs[i]);
}

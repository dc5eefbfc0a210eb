#include "report/pages/fleet/hosts.h"

#include "report/names.h"
#include "report/pages/compare/bounds.h"
#include "report/pages/compare/instructions.h"
#include "report/pages/compare/objections.h"
#include "report/pages/compare/readings.h"
#include "report/pages/fleet/clearance.h"
#include "report/pages/fleet/ranges.h"
#include "util/memory.h"
#include "util/text.h"

enum { HOSTS_IN_A_CELL = 60, MOST_HOSTS_UNFOLDED = 500 };

static const char *quoted_details(const struct pair *const *pairs, size_t count)
{
    const char *first = objections_details(pairs[0]);
    for (size_t i = 1; *first && i < count; i++)
        if (!g_str_equal(first, objections_details(pairs[i])))
            return text_of("%s, for one: %s", pairs[0]->host, first);
    return first;
}

/* The evidence for hosts of one verdict: what they said, or how far their costs moved. */
static const char *evidence_of_verdict(const struct compare_view *view,
                                       const struct pair *const *pairs, size_t count)
{
    const enum verdict verdict = pairs[0]->verdict;
    const bool changed =
        verdict == VERDICT_SLOWER || verdict == VERDICT_ACCEPTED || verdict == VERDICT_FASTER;
    if (!changed && verdict != VERDICT_FALLBACK && verdict != VERDICT_INCONCLUSIVE)
        return quoted_details(pairs, count);
    g_autofree struct shift *shifts = g_new(struct shift, count);
    const struct compared *most = NULL;
    double size = 0;
    for (size_t i = 0; i < count; i++) {
        shifts[i] = pairs[i]->shift.verdict == VERDICT_SAME ? (struct shift){0} : pairs[i]->shift;
        most = pair_largest_change(pairs[i], &size) ?: most;
    }
    const struct shift shift = shift_common(shifts, count);
    if (changed && shift.rows && (shift.change < 0) == (verdict == VERDICT_FASTER))
        return words_shift(view, &shift, bounds_of_median(pairs, count, true));
    if (!most)
        return quoted_details(pairs, count);
    return text_of("at %s %s, %s", verdict == VERDICT_FASTER ? "best" : "worst",
                   names_row(&most->row->key), words_figures(view, most));
}

static const char *evidence(const struct compare_view *view, const struct pair *const *pairs,
                            size_t count)
{
    g_autofree char *text = g_strdup(evidence_of_verdict(view, pairs, count));
    const struct compared *moved = groups_largest_under_margin(pairs, count);
    if (moved && pair_exit_status(pairs[0]->verdict) != EXIT_FINDING)
        text_add(&text, "; ", "most in %s, %s", names_row(&moved->row->key),
                 words_figures(view, moved));
    for (enum reading_finding finding = 0; finding < READING_FINDINGS; finding++) {
        const struct compared *worst = readings_worst(pairs, count, finding);
        if (worst)
            text_add(&text, "; ", "at worst %s, %s", names_row(&worst->row->key),
                     readings_evidence(view, worst, finding));
    }
    return text_intern(text);
}

void hosts_add_findings(struct document *doc, const struct compare_view *view,
                        size_t longest_host_list)
{
    g_auto(auto_host_groups) groups = groups_of(view->comparison);
    for (const struct host_group *group = groups.items; group < groups.items + groups.count;
         group++) {
        if (group->verdict >= VERDICT_SAME &&
            !groups_largest_under_margin(group->pairs, group->count))
            document_item(doc, "%zu %s%s", group->count, group->cause,
                          names_around(" (", group->cpu_model, ")"));
        else
            document_item(doc, "%s: %s%s%s (%s, %s%s)", groups_name_hosts(group, longest_host_list),
                          group->cause,
                          names_around("; ", evidence(view, group->pairs, group->count), ""),
                          names_around("; ", objections_remedies(group->pairs[0]), ""),
                          verdict_name(group->verdict), names_count(group->count, "host"),
                          names_around(", ", group->cpu_model, ""))
                ->mark = words_mark(group->verdict);
    }
    objections_add_of_fleet(doc, view->comparison, longest_host_list);
}

struct host_change {
    const struct setting_change *change;
    const char *host;
};

static int by_change(const void *left, const void *right)
{
    const struct setting_change *a = ((const struct host_change *)left)->change,
                                *b = ((const struct host_change *)right)->change;
    const int order = (int)a->aspect - (int)b->aspect ?: strcmp(a->key, b->key);
    return order ?: (strcmp(a->base, b->base) ?: strcmp(a->new, b->new));
}

static void add_change(struct document *doc, const struct host_change *alike, size_t count)
{
    g_autofree const char **hosts = g_new(const char *, count);
    for (size_t i = 0; i < count; i++)
        hosts[i] = alike[i].host;
    const char *ranges = ranges_of_hosts(hosts, count, SIZE_MAX);
    document_item(doc, "%s, on %s", words_setting(alike->change),
                  strlen(ranges) > HOSTS_IN_A_CELL ? names_count(count, "host") : ranges);
}

void hosts_add_changes(struct document *doc, const struct comparison *comparison, size_t most)
{
    g_autofree struct host_change *all = NULL;
    size_t count = 0, distinct = 0;
    for (const struct pair *pair = comparison->pairs;
         pair < comparison->pairs + comparison->pair_count; pair++)
        for (size_t i = 0; i < pair->changes.count; i++)
            *APPEND(all, count) = (struct host_change){&pair->changes.items[i], pair->host};
    document_heading(doc, "What changed on the machines");
    if (!all) {
        document_paragraph(doc, "No setting that both sides record.");
        return;
    }
    qsort(all, count, sizeof *all, by_change);
    for (size_t first = 0, end = 0; first < count; first = end) {
        while (end < count && by_change(&all[first], &all[end]) == 0)
            end++;
        if (distinct++ < most)
            add_change(doc, &all[first], end - first);
    }
    if (distinct > most)
        document_item(doc, "and %zu more, which --format json lists", distinct - most);
}

static void add_median(struct table *table, const struct pair *pair, bool kernel)
{
    const double percent = pair_median_percent(pair, kernel);
    if (pair->counted)
        table_cell(table, "%s", names_or(instructions_percent(percent), "-"));
    else
        table_bounded_percent(table, estimate_bare(round(10 * percent) / 10),
                              bounds_of_median(&pair, 1, kernel));
}

static void add_host(struct table *table, const struct compare_view *view, const char *cause,
                     const struct pair *pair)
{
    table_cell(table, "%s", pair->host);
    table_verdict(table, pair->verdict)->mark = words_mark(pair->verdict);
    clearance_add_cell(table, view->comparison, pair);
    table_cell(table, "%s%s%s", cause, names_around("; ", evidence(view, &pair, 1), ""),
               names_around("; caveat: ", clearance_caveats(pair), ""));
    add_median(table, pair, true);
    add_median(table, pair, false);
    table_cell(table, "%s", words_counts(pair->counts));
    table_cell(table, "%s", pair_cpu_model(pair));
}

void hosts_add_table(struct document *doc, const struct compare_view *view,
                     const struct host_groups *groups)
{
    struct table *table = document_table(doc);
    TABLE_COLUMNS(table, ALIGN_LEFT, "host", "verdict", "upgrade", "cause");
    TABLE_COLUMNS(table, ALIGN_NUMBER, "system calls %", "other calls %");
    TABLE_COLUMNS(table, ALIGN_LEFT, "rows", "CPU");
    if (view->comparison->pair_count > MOST_HOSTS_UNFOLDED)
        table->folded = text_of("All %zu hosts", view->comparison->pair_count);
    for (const struct host_group *group = groups->items; group < groups->items + groups->count;
         group++)
        for (size_t i = 0; i < group->count; i++)
            add_host(table, view, group->cause, group->pairs[i]);
}

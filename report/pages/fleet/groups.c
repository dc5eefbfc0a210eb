#include "report/pages/fleet/groups.h"

#include "report/names.h"
#include "report/pages/compare/doubts.h"
#include "report/pages/compare/instructions.h"
#include "report/pages/compare/objections.h"
#include "report/pages/compare/readings.h"
#include "report/pages/fleet/ranges.h"
#include "util/memory.h"
#include "util/text.h"

enum { SETTINGS_NAMED = 3 };

/* A finding about readings counts even where the row has a graver verdict. */
static bool has_finding(const struct compared *row, enum verdict verdict)
{
    if (verdict == VERDICT_COARSER)
        return readings_have(row, READINGS_COARSER);
    return verdict == VERDICT_BACKWARDS ? readings_have(row, READINGS_BACKWARDS)
                                        : row->verdict == verdict;
}

/* Names the cases whose rows have the finding: one by name, and how many more. */
static const char *name_cases(const struct pair *pair, enum verdict verdict, size_t *count)
{
    g_autoptr(GHashTable) cases = g_hash_table_new(g_str_hash, g_str_equal);
    const char *named = "";
    for (size_t i = 0; i < pair->row_count; i++) {
        const struct row *row = pair->rows[i].row;
        if (!has_finding(&pair->rows[i], verdict))
            continue;
        g_hash_table_add(cases, (void *)row->key.on[AXIS_CASE]);
        if (!*named || row_has(row, TRAIT_HEADLINE | TRAIT_PRECISE_TIME))
            named = row->key.on[AXIS_CASE];
    }
    *count = g_hash_table_size(cases);
    return *count > 1 ? text_of("%s and %s", named, names_count(*count - 1, "more case")) : named;
}

/* "" if no row has the finding. */
static const char *say_of_finding(const struct pair *pair, enum verdict verdict, const char *one,
                                  const char *several)
{
    size_t count;
    const char *cases = name_cases(pair, verdict, &count);
    return count ? text_of("%s %s", cases, count == 1 ? one : several) : "";
}

static const char *say_of_cases(const struct pair *pair, const char *one, const char *several)
{
    return say_of_finding(pair, pair->verdict, one, several);
}

static const char *say_of_fallback(const struct pair *pair)
{
    for (const struct compared *row = pair->rows; row < pair->rows + pair->row_count; row++)
        if (row->verdict == VERDICT_FALLBACK && !compared_now_traps(row))
            return say_of_cases(pair, "falls back", "fall back");
    return say_of_cases(pair, "now traps", "now trap");
}

static void add_readings(char **cause, const struct pair *pair)
{
    const char *const findings[] = {
        say_of_finding(pair, VERDICT_BACKWARDS, "goes backwards", "go backwards"),
        say_of_finding(pair, VERDICT_COARSER, "has a coarser step", "have a coarser step")};
    for (size_t i = 0; i < G_N_ELEMENTS(findings); i++)
        if (*findings[i])
            text_add(cause, "; ", "%s", findings[i]);
}

/* Which rows pass a margin varies from host to host, so several are named by their kind. */
static const char *say_of_costs(const struct pair *pair, const char *one, const char *several)
{
    static const char *const apart[CALL_KINDS] = {[KIND_CROSSING] = "crossings",
                                                  [KIND_PLUGIN] = "calls of plug-ins",
                                                  [KIND_DEVICE] = "clocks of devices",
                                                  [KIND_AMID_WORK] = "calls amid work"};
    size_t shifted = 0, of_kind[CALL_KINDS] = {0}, count;
    for (size_t i = 0; i < pair->row_count; i++) {
        const struct compared *row = &pair->rows[i];
        if (row->verdict != pair->verdict)
            continue;
        shifted += row->shares_shift;
        of_kind[compared_kind(row)]++;
    }
    const char *cases = name_cases(pair, pair->verdict, &count);
    if (count == 1 && !shifted)
        return text_of("%s %s", cases, one);
    g_auto(auto_strings) kinds = {0};
    const bool kernel = of_kind[KIND_SYSTEM_CALL], user = of_kind[KIND_OTHER_CALL];
    if (kernel)
        strings_add(&kinds, shifted ? "kernel entry"
                            : user  ? "calls of both kinds"
                                    : "system calls");
    if (user && (shifted || !kernel))
        strings_add(&kinds, "calls in user space");
    for (enum call_kind kind = 0; kind < CALL_KINDS; kind++)
        if (of_kind[kind] && apart[kind])
            strings_add(&kinds, apart[kind]);
    return text_of("%s %s", names_list(&kinds, SIZE_MAX),
                   shifted && kinds.count == 1 ? one : several);
}

/* A gap comes before any doubt, and doubts are in the order in which to deal with them. */
static const char *say_of_doubt(const struct pair *pair)
{
    const struct compared *first = NULL;
    for (const struct compared *row = pair->rows; row < pair->rows + pair->row_count; row++)
        if (row->verdict == VERDICT_INCONCLUSIVE &&
            (!first ||
             (!first->gap && (row->gap || row->difference.doubt < first->difference.doubt))))
            first = row;
    return first ? doubts_of_host(first) : "";
}

/* An upgrade changes the kernel on every host, so only other changes tell hosts apart. */
static bool may_explain(const struct setting_change *change, enum verdict verdict)
{
    if (change->fleet_wide)
        return false;
    if (change->aspect == ASPECT_RUN || change->aspect == ASPECT_OPTIONS ||
        change->aspect == ASPECT_PROCESS || g_str_equal(change->key, "libc"))
        return true;
    const bool is_about_cost = verdict == VERDICT_SLOWER || verdict == VERDICT_ACCEPTED;
    return is_about_cost &&
           (change->aspect == ASPECT_HOOKS || change->aspect == ASPECT_MITIGATION ||
            g_str_has_suffix(change->key, ".rseq") || g_str_equal(change->key, "cpu.microcode") ||
            g_str_equal(change->key, "cpu.model"));
}

static void add_changes(char **cause, const struct pair *pair)
{
    g_autofree char *names = NULL;
    size_t count = 0;
    bool has_clocksource = false;
    for (size_t i = 0; i < pair->changes.count; i++) {
        const struct setting_change *item = &pair->changes.items[i];
        if (item->aspect == ASPECT_CLOCKSOURCE && !has_clocksource &&
            !g_str_equal(item->key, "clocksource.available")) {
            text_append(cause, ", %s → %s", item->base, item->new);
            has_clocksource = true;
        } else if (may_explain(item, pair->verdict) && count++ < SETTINGS_NAMED) {
            text_add(&names, ", ", "%s", item->name);
        }
    }
    if (count > SETTINGS_NAMED)
        text_append(&names, " and %zu more", count - SETTINGS_NAMED);
    if (names)
        text_append(cause, "; changed: %s", names);
}

const struct compared *groups_largest_under_margin(const struct pair *const *pairs, size_t count)
{
    const struct compared *highest = NULL, *lowest = NULL;
    for (size_t i = 0; i < count; i++) {
        const struct compared *rows = pairs[i]->rows;
        for (const struct compared *row = rows; row < rows + pairs[i]->row_count; row++) {
            const double change = compared_change_under_margin(row);
            if (change > (highest ? compared_change_under_margin(highest) : 0))
                highest = row;
            if (change < (lowest ? compared_change_under_margin(lowest) : 0))
                lowest = row;
        }
    }
    return highest ?: lowest;
}

static const char *say_under_margin(const struct pair *pair)
{
    const struct compared *most = groups_largest_under_margin(&pair, 1);
    if (!most)
        return "";
    const double change = compared_change_under_margin(most);
    return text_of("%s instructions, under the margin; %s", change > 0 ? "more" : "fewer",
                   instructions_hint(change, SIZE_MAX));
}

static const char *cause_in_rows(const struct pair *pair)
{
    switch (pair->verdict) {
    case VERDICT_FALLBACK:
        return say_of_fallback(pair);
    case VERDICT_LOST:
        return say_of_cases(pair, "is lost", "are lost");
    case VERDICT_SLOWER:
        return say_of_costs(pair, "is slower", "are slower");
    case VERDICT_BACKWARDS:
    case VERDICT_COARSER:
        return "";
    case VERDICT_MISSING:
        return say_of_cases(pair, "was not measured in NEW", "were not measured in NEW");
    case VERDICT_INCONCLUSIVE:
        return say_of_doubt(pair);
    case VERDICT_ACCEPTED:
        return "within the accepted costs";
    case VERDICT_FASTER:
        return say_of_costs(pair, "is faster", "are faster");
    case VERDICT_NEW:
        return say_of_cases(pair, "is new", "are new");
    case VERDICT_SKIPPED:
        return "unchanged in entry and availability; timing not judged";
    default:
        return *say_under_margin(pair) ? "" : "unchanged";
    }
}

static const char *cause_of_host(const struct pair *pair)
{
    g_autofree char *cause = NULL;
    bool explained = false;
    for (size_t i = 0; i < pair->objection_count; i++)
        explained |=
            objection_blocks(&pair->objections[i]) && pair->objections[i].verdict == pair->verdict;
    const bool by_rows = !explained || pair->counts[pair->verdict];
    cause = g_strdup(by_rows ? cause_in_rows(pair) : "");
    add_readings(&cause, pair);
    if (pair_exit_status(pair->verdict) != EXIT_FINDING && *say_under_margin(pair))
        text_add(&cause, "; ", "%s", say_under_margin(pair));
    if (by_rows && (pair->verdict <= VERDICT_COARSER || pair->verdict == VERDICT_ACCEPTED))
        add_changes(&cause, pair);
    for (size_t i = 0; i < pair->objection_count; i++)
        if (objection_blocks(&pair->objections[i]))
            text_add(&cause, "; ", "%s", objections_cause(&pair->objections[i]));
    return text_intern(cause);
}

static int gravest_first(const void *left, const void *right)
{
    const struct host_group *a = left, *b = right;
    const int order = (int)a->verdict - (int)b->verdict ?: strcmp(a->cause, b->cause);
    return order ?: strcmp(a->cpu_model, b->cpu_model);
}

struct host_groups groups_of(const struct comparison *comparison)
{
    struct host_groups groups = {0};
    g_autoptr(GHashTable) positions = g_hash_table_new(NULL, NULL);
    for (size_t i = 0; comparison->fleet && i < comparison->pair_count; i++) {
        const struct pair *pair = &comparison->pairs[i];
        /* Absent hosts make one group, whatever their CPUs. */
        const char *model = pair->row_count ? pair_cpu_model(pair) : "",
                   *cause = cause_of_host(pair);
        void *identity = (void *)text_of("%d\n%s\n%s", pair->verdict, cause, model);
        const size_t number = GPOINTER_TO_SIZE(g_hash_table_lookup(positions, identity));
        struct host_group *group =
            number && groups.items ? &groups.items[number - 1] : APPEND(groups.items, groups.count);
        if (!group->count) {
            *group = (struct host_group){pair->verdict, cause, model, NULL, 0};
            g_hash_table_insert(positions, identity, GSIZE_TO_POINTER(groups.count));
        }
        *APPEND(group->pairs, group->count) = pair;
    }
    if (groups.count)
        qsort(groups.items, groups.count, sizeof *groups.items, gravest_first);
    return groups;
}

void groups_free(struct host_groups *groups)
{
    for (size_t i = 0; i < groups->count; i++)
        g_free(groups->items[i].pairs);
    g_free(groups->items);
}

const char *groups_name_hosts(const struct host_group *group, size_t limit)
{
    g_autofree const char **hosts = g_new(const char *, group->count);
    for (size_t i = 0; i < group->count; i++)
        hosts[i] = group->pairs[i]->host;
    return ranges_of_hosts(hosts, group->count, limit);
}

#include "results/analysis/comparison.h"

#include "results/analysis/audit.h"
#include "results/analysis/fleet.h"
#include "results/analysis/settled.h"
#include "results/meta.h"
#include "results/set/ahead.h"
#include "util/memory.h"
#include "util/text.h"

enum { GROUPS_LISTED = 8 };

const char *const side_names[SIDES] = {"BASE", "NEW"};

static const char *host_of(const struct subset *group)
{
    return meta_get(group->results[0], "host");
}

static const struct result *first_absent(const struct set *set)
{
    for (size_t i = 0; i < set->count; i++)
        if (set->results[i].absence)
            return &set->results[i];
    return NULL;
}

/* A fleet has several hosts, all named. Two lone results of different hosts are one pair. */
static bool is_fleet(const struct set sets[SIDES], const struct partition hosts[SIDES])
{
    bool several_hosts = false, names_hosts = false;
    for (int side = 0; side < SIDES; side++) {
        /* An empty name sorts first. */
        const char *first = host_of(hosts[side].groups);
        if (!*first)
            return false;
        const bool any_absent = first_absent(&sets[side]);
        several_hosts |=
            any_absent || hosts[side].count > 1 || !g_str_equal(first, host_of(hosts[BASE].groups));
        names_hosts |= any_absent || sets[side].count > 1 || sets[side].in_host_folders;
    }
    return several_hosts && names_hosts;
}

static const char *value_of(const struct result *result, const char *key)
{
    return g_str_equal(key, "method.revision") ? text_of("%u", (unsigned)meta_revision(result))
                                               : setting_value(result, key) ?: "";
}

static void describe_obstacle(char **text, const struct subset *group, const struct result *result)
{
    const char *key = NULL;
    for (size_t i = 0; i < group->count && !key; i++)
        if ((key = setting_pooling_obstacle(group->results[i], result)))
            text_append(text, " (%s is '%s', not '%s')", key, value_of(result, key),
                        value_of(group->results[i], key));
}

static void describe_group(char **text, const struct subset *first, const struct subset *group)
{
    const struct result *result = group->results[0];
    text_add(text, "; ", "%s", result->folder);
    if (group->count > 1)
        text_append(text, " and %zu more", group->count - 1);
    if (meta_is_imported(result))
        text_append(text, " (imported, label '%s')", meta_get(result, "label"));
    else if (group != first)
        describe_obstacle(text, first, result);
}

static bool check_one_configuration(struct subset results, int side)
{
    const struct subset present = set_present(results);
    g_auto(auto_partition) groups = set_first_groups(present, BY_CONFIGURATION, GROUPS_LISTED + 1);
    g_free(present.results);
    if (groups.count <= 1)
        return true;
    g_autofree char *text = NULL;
    for (size_t i = 0; i < MIN(groups.count, GROUPS_LISTED); i++)
        describe_group(&text, groups.groups, &groups.groups[i]);
    return fail("%s mixes results that are not boots of one configuration; name one of these "
                "groups: %s%s",
                side_names[side], text, groups.count > GROUPS_LISTED ? "; and others" : "");
}

static bool check_comparable(const struct pair *pair)
{
    const struct result *base = pair_result(pair, BASE), *new = pair_result(pair, NEW);
    if (!base || !new)
        return true;
    if (meta_is_exact(base) != meta_is_exact(new))
        return fail("%s counts instructions and %s has times, and neither converts to the other; "
                    "make both with `vdsobench boot --exact`, or neither",
                    side_names[meta_is_exact(base) ? BASE : NEW],
                    side_names[meta_is_exact(base) ? NEW : BASE]);
    if (!pair->imported && !meta_agrees(base, new, "method"))
        return fail("BASE was measured by the method '%s' and NEW by '%s', whose figures differ in "
                    "kind; measure both with one --method",
                    meta_get(base, "method"), meta_get(new, "method"));
    for (size_t i = 0; i < pair->row_count; i++) {
        const struct side_row *before = &pair->matched[i].side[BASE].seen,
                              *after = &pair->matched[i].side[NEW].seen;
        if (before->runs && after->runs && (before->ok || after->ok))
            return true;
    }
    return fail("%s and %s have no measured row in common", base->folder, new->folder);
}

/* The comparison owns the results that its subsets show as constant. */
static bool load_rows(struct subset results)
{
    for (size_t i = 0; i < results.count; i++) {
        struct result *result = (struct result *)results.results[i];
        if (!result->absence && !result->row_count && !store_load_rows(result, LOAD_SUMMARY))
            return false;
    }
    return true;
}

static void drop_rows(struct subset results)
{
    for (size_t i = 0; i < results.count; i++)
        result_drop_rows((struct result *)results.results[i]);
}

/* A fleet holds the rows of a few hosts at a time. */
static bool add_pair(struct comparison *comparison, const char *host, struct subset base,
                     struct subset new)
{
    if (!check_one_configuration(new, NEW) || !check_one_configuration(base, BASE) ||
        !load_rows(base) || !load_rows(new))
        return false;
    struct pair *pair = APPEND(comparison->pairs, comparison->pair_count);
    *pair = pair_match(base, new);
    pair->host = host;
    if (comparison->fleet) {
        drop_rows(base);
        drop_rows(new);
    }
    comparison->rows_judged += pair->timed_count;
    return check_comparable(pair) ||
           (comparison->fleet && fail("host %s: %s", host, fail_message()));
}

/* Merges the two ordered lists of hosts. */
static bool pair_by_host(struct comparison *comparison, const struct partition hosts[SIDES])
{
    const struct subset *base = hosts[BASE].groups, *base_end = base + hosts[BASE].count;
    const struct subset *new = hosts[NEW].groups, *new_end = new + hosts[NEW].count, none = {0};
    g_auto(auto_ahead) bases = {.partition = &hosts[BASE]}, news = {.partition = &hosts[NEW]};
    bool any_in_common = false;
    while (base < base_end || new < new_end) {
        const int order = base == base_end ? 1
                          : new == new_end ? -1
                                           : strverscmp(host_of(base), host_of(new));
        any_in_common |= order == 0;
        if (!add_pair(comparison, host_of(order < 0 ? base : new),
                      order <= 0 ? ahead_take(&bases) : none,
                      order >= 0 ? ahead_take(&news) : none))
            return false;
        base += order <= 0;
        new += order >= 0;
    }
    return any_in_common ||
           fail("BASE and NEW have no host in common: their first hosts are '%s' and '%s'",
                host_of(hosts[BASE].groups), host_of(hosts[NEW].groups));
}

static bool pair_whole(struct comparison *comparison, const struct subset all[SIDES],
                       const struct partition hosts[SIDES])
{
    for (int side = 0; side < SIDES; side++) {
        const struct result *absent = first_absent(&comparison->sets[side]);
        if (absent)
            return fail("%s is a tree of hosts, such as %s, but some results name no host; "
                        "measure with --host",
                        side_names[side], meta_get(absent, "host"));
    }
    const char *host = host_of(hosts[NEW].groups);
    return add_pair(comparison, g_str_equal(host, host_of(hosts[BASE].groups)) ? host : "",
                    all[BASE], all[NEW]);
}

static bool make_pairs(struct comparison *comparison)
{
    const struct subset all[SIDES] = {set_all(&comparison->sets[BASE]),
                                      set_all(&comparison->sets[NEW])};
    struct partition hosts[SIDES] = {set_group(all[BASE], BY_HOST), set_group(all[NEW], BY_HOST)};
    comparison->fleet = is_fleet(comparison->sets, hosts);
    const bool paired =
        comparison->fleet ? pair_by_host(comparison, hosts) : pair_whole(comparison, all, hosts);
    for (int side = 0; side < SIDES; side++) {
        g_free(all[side].results);
        set_partition_free(&hosts[side]);
    }
    return paired;
}

static bool check_selection(const struct comparison *comparison)
{
    const struct selection *selection = &comparison->options.selection;
    g_auto(auto_keys) rows = {0};
    for (size_t i = 0; selection_is_made(selection) && i < comparison->pair_count; i++)
        for (size_t row = 0; row < comparison->pairs[i].row_count; row++)
            keys_add(&rows, comparison->pairs[i].matched[row].row->key);
    return selection_check(selection, &rows);
}

/* A pass must not seem to cover a call that the user named, and that neither side has. */
static void audit_selection(struct pair *pair, const struct selection *selection)
{
    g_auto(auto_keys) due = {0};
    for (size_t i = 0; selection_is_made(selection) && i < pair->row_count; i++)
        if (compared_is_due(&pair->rows[i]))
            keys_add(&due, pair->rows[i].row->key);
    const char *unmet = selection_unmet(selection, &due);
    if (unmet && pair_has_both_sides(pair))
        pair_object(pair, OBJECTION_NOTHING_JUDGED, SIDES,
                    text_of("neither side measured one of '%s'", unmet));
}

bool comparison_judge(struct comparison *comparison)
{
    if (!make_pairs(comparison) || !check_selection(comparison))
        return false;
    struct pair *pairs = comparison->pairs;
    const size_t count = comparison->pair_count;
    for (size_t i = 0; i < count; i++) {
        pair_judge(&pairs[i], &comparison->options, comparison->rows_judged);
        pair_drop_matched(&pairs[i]);
    }
    fleet_judge_by_cohorts(pairs, count, comparison->rows_judged);
    for (size_t i = 0; i < count; i++) {
        pair_conclude(&pairs[i], &comparison->options, comparison->rows_judged);
        audit_selection(&pairs[i], &comparison->options.selection);
    }
    audit_pairs(pairs, count, comparison->expect_reboot);
    comparison->verdict = VERDICT_SKIPPED;
    for (size_t i = 0; i < count; i++) {
        comparison->verdict = MIN(comparison->verdict, pairs[i].verdict);
        comparison->judged.rows += pairs[i].judged.rows;
        comparison->judged.by_cost += pairs[i].judged.by_cost;
        comparison->judged.by_entry += pairs[i].judged.by_entry;
        comparison->judged.by_step += pairs[i].judged.by_step;
        for (size_t row = 0; row < pairs[i].unselected; row++)
            comparison->unselected[pairs[i].rows[pairs[i].row_count + row].verdict]++;
    }
    return true;
}

bool comparison_is_counted(const struct comparison *comparison)
{
    for (size_t i = 0; i < comparison->pair_count; i++)
        if (pair_has_both_sides(&comparison->pairs[i]) && !comparison->pairs[i].counted)
            return false;
    return true;
}

bool comparison_is_settled(const struct comparison *comparison)
{
    for (size_t i = 0; i < comparison->pair_count; i++)
        if (!settled_pair(&comparison->pairs[i]))
            return false;
    return true;
}

void comparison_free(struct comparison *comparison)
{
    for (size_t i = 0; i < comparison->pair_count; i++)
        pair_free(&comparison->pairs[i]);
    g_free(comparison->pairs);
    set_free(&comparison->sets[BASE]);
    set_free(&comparison->sets[NEW]);
    *comparison = (struct comparison){0};
}

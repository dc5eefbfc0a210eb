/* Decides which results face each other, and what stops a pair from passing whatever its rows say.
 */
#include <stdlib.h>

#include "results/compare/comparison.h"
#include "results/meta.h"
#include "util/memory.h"
#include "util/text.h"

enum { GROUPS_LISTED = 8 };

static const char *const side_names[SIDES] = {"BASE", "NEW"};

/* The entries of one side that belong to one pair. */
struct span {
    const struct tree_entry *entries;
    size_t count;
};

static int by_host(const void *left, const void *right)
{
    const struct tree_entry *a = left, *b = right;
    const int order = strverscmp(a->host, b->host);
    if (order || !a->result.folder || !b->result.folder)
        return order ? order : !a->result.folder - !b->result.folder;
    return strverscmp(a->result.folder, b->result.folder);
}

/* Both trees are ordered by host. */
static bool is_fleet(const struct tree trees[SIDES])
{
    bool several_hosts = false, names_hosts = false;
    for (int side = 0; side < SIDES; side++) {
        for (size_t i = 0; i < trees[side].count; i++) {
            const struct tree_entry *entry = &trees[side].entries[i];
            if (!*entry->host)
                return false;
            several_hosts |=
                entry->absence || !g_str_equal(entry->host, trees[BASE].entries[0].host);
            names_hosts |= i > 0 || entry->in_host_folder;
        }
    }
    return several_hosts && names_hosts;
}

static void describe_group(char **text, const struct result *first, const struct result *group,
                           size_t others)
{
    text_append(text, "%s %s", group == first ? ":" : ";", group->folder);
    if (others)
        text_append(text, " and %zu more", others);
    if (result_is_imported(group)) {
        text_append(text, " (imported, label '%s')", meta_get(group, "label"));
    } else if (group != first) {
        const char *key = pooling_obstacle(first, group);
        text_append(text, " (%s is '%s', not '%s')", key, meta_get(group, key),
                    meta_get(first, key));
    }
}

static bool reject_mixture(const struct side *side, const char *name)
{
    bool *listed = g_malloc0_n(side->run_count, sizeof *listed);
    char *text = NULL;
    size_t groups = 0;
    for (size_t i = 0; i < side->run_count; i++) {
        if (listed[i])
            continue;
        if (groups++ == GROUPS_LISTED) {
            text_append(&text, "; and others");
            break;
        }
        size_t others = 0;
        for (size_t j = i + 1; j < side->run_count; j++) {
            if (!listed[j] && !pooling_obstacle(side->runs[i], side->runs[j])) {
                listed[j] = true;
                others++;
            }
        }
        describe_group(&text, side->runs[0], side->runs[i], others);
    }
    fail_set(false,
             "%s mixes results that are not boots of one configuration; name one of these groups%s",
             name, text);
    free(text);
    free(listed);
    return false;
}

static void object(struct pair *pair, enum verdict verdict, const char *cause, const char *detail)
{
    for (size_t i = 0; i < pair->objection_count; i++)
        if (g_str_equal(pair->objections[i].cause, cause))
            return;
    *APPEND(pair->objections, pair->objection_count) = (struct objection){verdict, cause, detail};
}

static bool fill_side(struct pair *pair, int which, struct span span)
{
    static const char *const absent[SIDES] = {"missing from BASE", "missing from NEW"};
    static const char *const failed[SIDES] = {"verify failed in BASE", "verify failed in NEW"};
    struct side *side = &pair->side[which];
    side->runs = g_new0(const struct result *, span.count + 1);
    if (!span.count)
        object(pair, VERDICT_MISSING, absent[which], "");
    for (size_t i = 0; i < span.count; i++) {
        const struct tree_entry *entry = &span.entries[i];
        if (entry->absence)
            object(pair, VERDICT_MISSING, absent[which], entry->absence);
        else
            side->runs[side->run_count++] = &entry->result;
        if (entry->verify_failure)
            object(pair, VERDICT_VERIFY_FAILED, failed[which], entry->verify_failure);
    }
    for (size_t i = 1; i < side->run_count; i++)
        if (pooling_obstacle(side->runs[0], side->runs[i]))
            return reject_mixture(side, side_names[which]);
    side_count_boots(side);
    return true;
}

static void check_reboot(struct pair *pair)
{
    for (size_t i = 0; i < pair->side[BASE].run_count; i++) {
        for (size_t j = 0; j < pair->side[NEW].run_count; j++) {
            const struct result *base = pair->side[BASE].runs[i], *new = pair->side[NEW].runs[j];
            if (same_boot(base, new))
                object(pair, VERDICT_NOT_REBOOTED, "not rebooted", "");
            else if (!*meta_get(base, "boot_hash") || !*meta_get(new, "boot_hash"))
                object(pair, VERDICT_NOT_REBOOTED, "no boot is recorded, so no reboot shows", "");
        }
    }
}

static bool add_pair(struct comparison *comparison, const char *host,
                     const struct span spans[SIDES])
{
    struct pair *pair = APPEND(comparison->pairs, comparison->pair_count);
    pair->host = host;
    if (!fill_side(pair, NEW, spans[NEW]) || !fill_side(pair, BASE, spans[BASE]))
        return false;
    if (comparison->options.expect_reboot)
        check_reboot(pair);
    return true;
}

/* Takes a host's entries off the front of `rest`. */
static struct span take_host(struct span *rest, const char *host)
{
    struct span taken = {rest->entries, 0};
    while (taken.count < rest->count && g_str_equal(rest->entries[taken.count].host, host))
        taken.count++;
    *rest = (struct span){rest->entries + taken.count, rest->count - taken.count};
    return taken;
}

static bool pair_fleet(struct comparison *comparison, struct span rest[SIDES])
{
    bool any_in_common = false;
    while (rest[BASE].count || rest[NEW].count) {
        const bool base_first =
            !rest[NEW].count ||
            (rest[BASE].count && strverscmp(rest[BASE].entries->host, rest[NEW].entries->host) < 0);
        const char *host = rest[base_first ? BASE : NEW].entries->host;
        const struct span spans[SIDES] = {take_host(&rest[BASE], host),
                                          take_host(&rest[NEW], host)};
        any_in_common |= spans[BASE].count && spans[NEW].count;
        if (!add_pair(comparison, host, spans))
            return false;
    }
    return any_in_common ||
           fail("BASE and NEW have no host in common: their first hosts are '%s' and '%s'",
                comparison->trees[BASE].entries->host, comparison->trees[NEW].entries->host);
}

bool pair_hosts(struct comparison *comparison)
{
    struct span all[SIDES];
    for (int side = 0; side < SIDES; side++) {
        struct tree *tree = &comparison->trees[side];
        qsort(tree->entries, tree->count, sizeof *tree->entries, by_host);
        all[side] = (struct span){tree->entries, tree->count};
    }
    comparison->fleet = is_fleet(comparison->trees);
    if (comparison->fleet)
        return pair_fleet(comparison, all);
    for (int side = 0; side < SIDES; side++)
        for (size_t i = 0; i < all[side].count; i++)
            if (all[side].entries[i].absence)
                return fail("%s is a tree of hosts, such as %s, but some results name no host; "
                            "measure with --host",
                            side_names[side], all[side].entries[i].host);
    const char *host = all[NEW].entries->host;
    return add_pair(comparison, g_str_equal(host, all[BASE].entries->host) ? host : "", all);
}

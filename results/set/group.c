#include "results/set/group.h"

#include "results/meta.h"
#include "results/setting.h"
#include "util/memory.h"

static int by_host(const struct result *a, const struct result *b)
{
    const int order = strverscmp(meta_get(a, "host"), meta_get(b, "host"));
    if (order || !a->folder || !b->folder)
        return order ?: !a->folder - !b->folder;
    return strverscmp(a->folder, b->folder);
}

static int by_boot(const struct result *a, const struct result *b)
{
    return strcmp(meta_get(a, "boot_hash"), meta_get(b, "boot_hash"));
}

static bool same_host(const struct result *a, const struct result *b)
{
    return meta_agrees(a, b, "host");
}

static bool same_configuration(const struct result *a, const struct result *b)
{
    return !setting_pooling_obstacle(a, b);
}

static const struct rule {
    bool (*same)(const struct result *a, const struct result *b);
    int (*order)(const struct result *a,
                 const struct result *b); /* makes groups adjacent, or NULL */
} rules[] = {
    [BY_HOST] = {same_host, by_host},
    [BY_BOOT] = {setting_same_boot, by_boot},
    [BY_CPU_MODEL] = {setting_same_cpu, NULL},
    [BY_CONFIGURATION] = {same_configuration, NULL},
};

struct subset set_all(const struct set *set)
{
    struct subset all = {0};
    for (size_t i = 0; i < set->count; i++)
        *APPEND(all.results, all.count) = &set->results[i];
    return all;
}

struct subset set_present(struct subset subset)
{
    struct subset present = {0};
    for (size_t i = 0; i < subset.count; i++)
        if (!subset.results[i]->absence)
            *APPEND(present.results, present.count) = subset.results[i];
    return present;
}

static int in_order(const void *a, const void *b, void *rule)
{
    return ((const struct rule *)rule)
        ->order(*(const struct result *const *)a, *(const struct result *const *)b);
}

/*
 * A result that does not say whether audit was on pools with both those where it was and those
 * where it was not. So it must agree with each member that says more than the earlier ones.
 */
static bool joins(const struct rule *rule, const GPtrArray *deciders, const struct result *result)
{
    for (size_t i = 0; i < deciders->len; i++)
        if (!rule->same(deciders->pdata[i], result))
            return false;
    return true;
}

static bool says_more_than_each(const struct result *result, const GPtrArray *deciders)
{
    for (size_t i = 0; i < deciders->len; i++)
        if (!setting_says_more(result, deciders->pdata[i]))
            return false;
    return true;
}

struct partition set_first_groups(struct subset subset, enum grouping by, size_t most)
{
    const struct rule *rule = &rules[by];
    g_autoptr(GPtrArray) ordered = g_ptr_array_new();
    for (size_t i = 0; i < subset.count; i++)
        g_ptr_array_add(ordered, (void *)subset.results[i]);
    if (rule->order)
        g_ptr_array_sort_with_data(ordered, in_order, (void *)rule);
    struct partition partition = {0};
    g_autoptr(GPtrArray) deciders =
        g_ptr_array_new_with_free_func((GDestroyNotify)g_ptr_array_unref);
    for (size_t i = 0; i < ordered->len; i++) {
        const struct result *result = ordered->pdata[i];
        size_t at = rule->order && partition.count ? partition.count - 1 : 0;
        while (at < partition.count && !joins(rule, deciders->pdata[at], result))
            at++;
        if (at == most)
            continue;
        struct subset *group = at < partition.count ? &partition.groups[at]
                                                    : APPEND(partition.groups, partition.count);
        *APPEND(group->results, group->count) = result;
        if (at == deciders->len)
            g_ptr_array_add(deciders, g_ptr_array_new());
        if (group->count == 1 ||
            (by == BY_CONFIGURATION && says_more_than_each(result, deciders->pdata[at])))
            g_ptr_array_add(deciders->pdata[at], (void *)result);
    }
    return partition;
}

struct partition set_group(struct subset subset, enum grouping by)
{
    return set_first_groups(subset, by, SIZE_MAX);
}

void set_partition_free(struct partition *partition)
{
    for (size_t i = 0; i < partition->count; i++)
        g_free(partition->groups[i].results);
    g_free(partition->groups);
    *partition = (struct partition){0};
}

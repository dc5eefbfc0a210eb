#include "results/set/name.h"

#include "results/meta.h"
#include "util/text.h"

enum { LAST_LEVEL = 3 };

/* The last `parts` names of the result's folder. */
static char *folder_tail(const struct result *result, int parts)
{
    g_autofree char *path = result->folder ? realpath(result->folder, NULL) : NULL;
    const char *start = path ? path + strlen(path) : "";
    while (path && start > path + 1 && (start[-1] != '/' || --parts))
        start--;
    return g_strdup(start);
}

/* Each level says more than the one before, and the last is unique. */
static char *name_at(const struct set *set, size_t index, int level)
{
    const struct result *result = &set->results[index];
    const char *label = meta_get(result, "label"), *host = meta_get(result, "host");
    if (level == LAST_LEVEL)
        return g_strdup_printf("%s (%zu)", result->name, index + 1);
    if (level > 0 && *label && *host)
        return g_strdup_printf("%s on %s", label, host);
    if (*label || (*host && level == 0) || set->count == 1)
        return g_strdup(*label ? label : host);
    return folder_tail(result, level + 1);
}

void set_name(struct set *set)
{
    for (int level = 0; level <= LAST_LEVEL; level++) {
        /* Names are interned, so they are hashed by address. At first all are NULL, and clash. */
        g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL),
                              clashing = g_hash_table_new(NULL, NULL);
        for (size_t i = 0; i < set->count; i++)
            if (!g_hash_table_add(seen, (void *)set->results[i].name) || level == 0)
                g_hash_table_add(clashing, (void *)set->results[i].name);
        for (size_t i = 0; i < set->count; i++) {
            if (!g_hash_table_contains(clashing, set->results[i].name))
                continue;
            g_autofree char *name = name_at(set, i, level);
            set->results[i].name = text_intern(name);
        }
    }
}

#include "results/set/load.h"

#include "results/store/find.h"
#include "util/memory.h"

/* A result that is named twice would count as two boots. */
static bool is_new(struct set *set, const char *folder)
{
    set->folders = set->folders ?: g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    return g_hash_table_add(set->folders, realpath(folder, NULL) ?: g_strdup(folder));
}

bool set_load(struct set *set, const char *path, enum result_parts parts)
{
    g_auto(auto_strings) folders = {0};
    bool loaded = store_find(path, &folders);
    for (size_t i = 0; loaded && i < folders.count; i++)
        loaded = !is_new(set, folders.items[i]) ||
                 store_load(folders.items[i], parts, APPEND(set->results, set->count));
    return loaded;
}

void set_free(struct set *set)
{
    for (size_t i = 0; i < set->count; i++)
        result_free(&set->results[i]);
    g_free(set->results);
    g_clear_pointer(&set->folders, g_hash_table_unref);
    *set = (struct set){0};
}

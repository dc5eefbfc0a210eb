#include "util/text_map.h"

#include <search.h>
#include <stdlib.h>
#include <string.h>

#include "util/memory.h"

struct pair {
    const char *key;
    size_t value;
};

static int by_key(const void *a, const void *b)
{
    return strcmp(((const struct pair *)a)->key, ((const struct pair *)b)->key);
}

bool text_map_add(struct text_map *map, const char *key, size_t *value)
{
    const size_t size = strlen(key) + 1;
    struct pair *pair = g_malloc0_n(1, sizeof *pair + size);
    *pair = (struct pair){memcpy(pair + 1, key, size), *value};
    const struct pair *kept = *(struct pair **)memory_require(tsearch(pair, &map->root, by_key));
    if (kept == pair)
        return true;
    *value = kept->value;
    free(pair);
    return false;
}

bool text_map_find(const struct text_map *map, const char *key, size_t *value)
{
    struct pair *const *found = tfind(&(struct pair){.key = key}, &map->root, by_key);
    if (found)
        *value = (*found)->value;
    return found;
}

void text_map_free(struct text_map *map)
{
    tdestroy(map->root, free);
    map->root = NULL;
}

/* A map from text to a number, with logarithmic look-up whatever the keys. Zeroed means empty. */
#ifndef UTIL_TEXT_MAP_H
#define UTIL_TEXT_MAP_H

#include <stdbool.h>
#include <stddef.h>

struct text_map {
    void *root;
};

/* Adds a copy of `key` with *value. If the key is there already: false, and its value in *value. */
bool text_map_add(struct text_map *map, const char *key, size_t *value);
bool text_map_find(const struct text_map *map, const char *key, size_t *value);
void text_map_free(struct text_map *map);

#endif

/* What names a row: one value on each axis. */
#pragma once

#include <glib.h>
#include <stdbool.h>
#include <stdint.h>

/* Rows that agree from AXIS_CONDITION on are measured in the same workers. */
enum axis { AXIS_CASE, AXIS_PATH, AXIS_CONDITION, AXIS_WORKER, AXIS_CPU, AXIS_THREADS, AXIS_COUNT };
/* For functions that can leave one axis out. */
#define AXIS_NONE AXIS_COUNT

/* The text is borrowed. The thread count is in decimal. */
struct key {
    const char *on[AXIS_COUNT];
};

/* Distinct keys in the order of first use. Zeroed means empty; `g_auto(auto_keys)` frees it. */
typedef struct keys {
    struct key *items;
    size_t count;
    GHashTable *positions;
} auto_keys;

/* The row that a run without options measures: `plain,native,auto,1`. */
struct key key_usual(const char *case_name, const char *path);
/* The value of that row on an axis from AXIS_CONDITION on. */
const char *key_usual_on(enum axis axis);
bool key_is_usual_on(const struct key *key, enum axis axis);
/* `key`, moved along one axis. */
struct key key_with(struct key key, enum axis axis, const char *value);
struct key key_with_threads(struct key key, uint32_t threads);
uint32_t key_threads(const struct key *key);

/* What follows "KIND=" in its condition, such as "1M"; "" for a bare KIND; NULL if it has none. */
const char *key_condition_value(const struct key *key, const char *kind);

bool key_equal(const struct key *a, const struct key *b);
/* Whether they differ in case and path at most. */
bool key_shares_workers(const struct key *a, const struct key *b);

/* Adds the key unless it is there, and gives its position. */
size_t keys_add(struct keys *keys, struct key key);
/* The key's position, or keys->count when it is absent. */
size_t keys_find(const struct keys *keys, struct key key);
void keys_free(struct keys *keys);

static inline bool keys_has(const struct keys *keys, struct key key)
{
    return keys_find(keys, key) < keys->count;
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(auto_keys, keys_free)

#include "results/key.h"

#include <stdio.h>

#include "util/memory.h"
#include "util/text.h"

struct key key_usual(const char *case_name, const char *path)
{
    return (struct key){{case_name, path, "plain", "native", "auto", "1"}};
}

const char *key_usual_on(enum axis axis)
{
    return key_usual("", "").on[axis];
}

bool key_is_usual_on(const struct key *key, enum axis axis)
{
    return g_str_equal(key->on[axis], key_usual_on(axis));
}

struct key key_with(struct key key, enum axis axis, const char *value)
{
    key.on[axis] = value;
    return key;
}

struct key key_with_threads(struct key key, uint32_t threads)
{
    char digits[sizeof "4294967295"];
    snprintf(digits, sizeof digits, "%u", threads);
    return key_with(key, AXIS_THREADS, text_intern(digits));
}

uint32_t key_threads(const struct key *key)
{
    return (uint32_t)g_ascii_strtoull(key->on[AXIS_THREADS], NULL, 10);
}

const char *key_condition_value(const struct key *key, const char *kind)
{
    g_auto(GStrv) parts = g_strsplit(key->on[AXIS_CONDITION], "+", 0);
    for (char **part = parts; *part; part++) {
        const size_t length = strcspn(*part, "=");
        if (length == strlen(kind) && text_starts_with(*part, kind))
            return text_intern(*part + length + ((*part)[length] == '='));
    }
    return NULL;
}

static bool agree_from(enum axis axis, const struct key *a, const struct key *b)
{
    while (axis < AXIS_COUNT && g_str_equal(a->on[axis], b->on[axis]))
        axis++;
    return axis == AXIS_COUNT;
}

bool key_equal(const struct key *a, const struct key *b)
{
    return agree_from(AXIS_CASE, a, b);
}

bool key_shares_workers(const struct key *a, const struct key *b)
{
    return agree_from(AXIS_CONDITION, a, b);
}

static guint hash_key(const void *key)
{
    guint hash = 0;
    for (enum axis axis = 0; axis < AXIS_COUNT; axis++)
        hash = hash * 1000003 + g_str_hash(((const struct key *)key)->on[axis]);
    return hash;
}

static gboolean same_key(const void *a, const void *b)
{
    return key_equal(a, b);
}

size_t keys_add(struct keys *keys, struct key key)
{
    const size_t position = keys_find(keys, key);
    if (position < keys->count)
        return position;
    if (!keys->positions)
        keys->positions = g_hash_table_new_full(hash_key, same_key, g_free, NULL);
    struct key *copy = g_new(struct key, 1);
    *copy = *APPEND(keys->items, keys->count) = key;
    g_hash_table_insert(keys->positions, copy, GSIZE_TO_POINTER(position));
    return position;
}

size_t keys_find(const struct keys *keys, struct key key)
{
    void *position;
    const bool found =
        keys->positions && g_hash_table_lookup_extended(keys->positions, &key, NULL, &position);
    return found ? GPOINTER_TO_SIZE(position) : keys->count;
}

void keys_free(struct keys *keys)
{
    g_clear_pointer(&keys->positions, g_hash_table_unref);
    g_free(keys->items);
    *keys = (struct keys){0};
}

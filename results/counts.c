#include "results/counts.h"

#include <fnmatch.h>

#include "results/meta.h"
#include "util/text.h"

static const char *const machine_keys[] = {"arch", "boot.cpu_model", "cpu.model", "cpu.id",
                                           "boot.qemu"};

static const char *digest_key(const char *worker)
{
    return text_of("worker.%s.sha256", worker);
}

static const char *unlike_machines(const struct result *a, const struct result *b)
{
    for (size_t i = 0; i < G_N_ELEMENTS(machine_keys); i++)
        if (!meta_agrees(a, b, machine_keys[i]))
            return machine_keys[i];
    return NULL;
}

const char *counts_unlike(const struct result *a, const struct result *b, const struct key *key)
{
    const char *digest = digest_key(key->on[AXIS_WORKER]);
    return unlike_machines(a, b) ?: meta_agrees(a, b, digest) ? NULL : digest;
}

void counts_add_unlike(struct strings *keys, const struct result *a, const struct result *b,
                       const struct key *key)
{
    for (size_t i = 0; i < G_N_ELEMENTS(machine_keys); i++)
        if (!meta_agrees(a, b, machine_keys[i]))
            strings_add_once(keys, machine_keys[i]);
    const char *digest = digest_key(key->on[AXIS_WORKER]);
    if (!meta_agrees(a, b, digest))
        strings_add_once(keys, digest);
}

/* The key of a worker's digest that `a` has, and `b` does not share. */
static const char *own_digest(const struct result *a, const struct result *b)
{
    const char *pattern = digest_key("*");
    for (const struct meta_entry *entry = a->meta; entry < a->meta + a->meta_count; entry++)
        if (fnmatch(pattern, entry->key, 0) == 0 && !meta_is(b, entry->key, entry->value))
            return entry->key;
    return NULL;
}

const char *counts_unlike_anywhere(const struct result *a, const struct result *b)
{
    return unlike_machines(a, b) ?: own_digest(a, b) ?: own_digest(b, a);
}

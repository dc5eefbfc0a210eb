/* The meta keys that describe a machine: what differs between two results, and which ones pool. */
#pragma once

#include "results/result.h"
#include "util/strings.h"

#define MITIGATION_PREFIX "mitigation."

/* The part of the machine that a key describes, in the order in which they are shown. */
enum aspect {
    ASPECT_RUN,   /* how the run was made: traced, in a sandbox, unpinned */
    ASPECT_HOOKS, /* what the kernel adds to a system call, apart from mitigations */
    ASPECT_CPU,
    ASPECT_KERNEL,
    ASPECT_OPTIONS,
    ASPECT_CLOCKSOURCE,
    ASPECT_MITIGATION,
    ASPECT_PROCESS,
    ASPECT_LIBC,
    ASPECT_TOOL,
};

/* An absent value is "". */
struct setting_change {
    enum aspect aspect;
    const char *key;  /* as in meta.csv */
    const char *name; /* for people: "microcode", "spectre_v2" */
    const char *base, *new;
    bool follows;    /* from another change in its list, such as that of its boot option */
    bool is_list;    /* of many words, of which few change */
    bool may_lack;   /* other results may not record the key */
    bool fleet_wide; /* some hosts of its fleet do not record the key, and all the others have this
                        change */
};

struct setting_changes {
    struct setting_change *items; /* the caller frees this */
    size_t count;
};

/* "" for a key that the result has no use for, such as a mitigation; NULL if it does not say. */
const char *setting_value(const struct result *result, const char *key);
/* A new mitigation file is a change. What either result does not say is none. */
struct setting_changes setting_changes(const struct result *base, const struct result *new);
/* The name for people of a key that describes the machine, or NULL for any other key. */
const char *setting_name(const char *key);
/* The value for a sentence: of a digest, enough to tell it from another. */
const char *setting_brief(const char *key, const char *value);
/* "QEMU 7.2.19 → 10.0.2". */
const char *setting_between(const struct result *base, const struct result *new, const char *key);
/* Whether two values of a key mean the same: a reworded mitigation does. */
bool setting_same(const char *key, const char *a, const char *b);
/* The words of `text` that `other` lacks. */
struct strings setting_words_beyond(const char *text, const char *other);
/* Those, and then the words of `other` that `text` lacks. */
struct strings setting_words_apart(const char *text, const char *other);
/* Whether `a` records some setting of which `b` does not say. */
bool setting_says_more(const struct result *a, const struct result *b);

/* If the entry is a plug-in's digest that `other` has under no name, the plug-in's name; or NULL.
 */
const char *setting_plugin_beyond(const struct meta_entry *entry, const struct result *other);

bool setting_same_cpu(const struct result *a, const struct result *b);
/* False when either does not say: a result without a boot hash counts as a boot of its own. */
bool setting_same_boot(const struct result *a, const struct result *b);
/* The key that keeps two results from pooling as boots of one configuration, or NULL. */
const char *setting_pooling_obstacle(const struct result *a, const struct result *b);
bool setting_same_but_for_label(const struct result *a, const struct result *b);

/* The boot option that `boot` gives every emulated x86-64 guest, before the user's. */
#define SETTING_EMULATED_TSC "tsc=reliable"
/* The recorded boot options, without that one. */
const char *setting_chosen_options(const struct result *result);

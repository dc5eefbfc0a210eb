/* Conditions: the circumstances of the process that makes the calls. */
#pragma once

#include "harness/filters.h"
#include "harness/worker/protocol.h"
#include "results/result.h"
#include "util/strings.h"

struct condition_kind {
    const char *name; /* NULL ends the table */
    const char *summary;
    uint32_t switches;
    bool busy_siblings;
    bool (*make_filter)(struct filter *filter);
    /* Why it would change nothing, where the worker could not tell by itself; else NULL. */
    const char *(*obstacle)(const struct result *machine, const struct wire_description *worker);
};

extern const struct condition_kind condition_kinds[];

/* Any number of kinds at once; the usual condition has none. */
struct condition {
    char *name;
    uint32_t kinds; /* one bit per row of the table */
    uint32_t switches;
    struct filter filter;
    bool busy_siblings;
};

/* `g_auto(auto_conditions)` frees it. */
typedef struct conditions {
    struct condition *items;
    size_t count;
} auto_conditions;

/* The usual condition always comes first, since the others are priced against it. */
bool conditions_parse(const struct strings *words, struct conditions *conditions);
void conditions_free(struct conditions *conditions);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(auto_conditions, conditions_free)

const char *condition_obstacle(const struct condition *condition, const struct result *machine,
                               const struct wire_description *worker);

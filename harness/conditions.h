/* Conditions: the circumstances of the process that makes the calls. */
#pragma once

#include <linux/filter.h>

#include "harness/worker/protocol.h"
#include "results/result.h"
#include "util/strings.h"

/* Where a condition is to be applied. */
struct condition_host {
    const struct result *machine;
    const struct wire_description *worker;
};

struct condition_kind {
    const char *name; /* NULL ends the table */
    const char *summary;
    uint32_t switches;
    bool busy_siblings;
    bool (*make_filter)(struct sock_fprog *filter);
    /* Why it would change nothing, where the worker could not tell by itself; else NULL. */
    const char *(*obstacle)(const struct condition_host *host);
};

extern const struct condition_kind condition_kinds[];

/* Any number of kinds at once; the usual condition has none. */
struct condition {
    const char *name;
    uint32_t kinds; /* one bit per row of the table */
    uint32_t switches;
    struct sock_fprog filter;
    bool busy_siblings;
};

/* Fills an array. The usual condition comes first, since the others are priced against it. */
bool conditions_parse(const struct strings *words, struct condition **conditions, size_t *count);

const char *condition_obstacle(const struct condition *condition,
                               const struct condition_host *host);

/* Conditions: the circumstances of the process that makes the calls. */
#pragma once

#include <linux/filter.h>

#include "harness/preload.h"
#include "harness/worker/protocol.h"
#include "harness/wrappers.h"
#include "results/result.h"
#include "util/strings.h"

/* Where a condition is to be applied. */
struct condition_host {
    const struct result *machine;
    const struct wire_description *worker;
};

enum { MOST_CONDITION_KINDS = 16 };

/* Any number of kinds at once; the usual condition has none. */
struct condition {
    const char *name;
    struct wrapper *wrapper; /* or NULL */
    struct preload preload;
    const char *given[MOST_CONDITION_KINDS]; /* by row of the table: its value, "" or NULL */
    uint32_t switches;
    struct sock_fprog filter;
    const struct profile *profile; /* that the filter is from, or NULL */
    const char *profile_part;      /* its part of the name */
    bool busy_siblings;
    struct wire_working_set working_set;
};

struct condition_kind {
    const char *name; /* NULL ends the table */
    const char *summary;
    uint32_t switches;
    bool busy_siblings;
    bool (*make_filter)(struct sock_fprog *filter);
    /* Why it would change nothing, where the worker could not tell by itself; else NULL. */
    const char *(*obstacle)(const struct condition_host *host);

    /* For a kind that is written NAME=VALUE. */
    const char *placeholder; /* such as "FILE" */
    /* Gives the value as a row's condition shows it. NULL has set fail_message(). */
    const char *(*take_value)(struct condition *condition, const char *value);
};

extern const struct condition_kind condition_kinds[];

/* As a user writes it: "ssbd", or "seccomp=FILE". */
const char *condition_kind_usage(const struct condition_kind *kind);

/*
 * Fills an array. The usual condition comes first, since the others are priced against it. Each
 * wrapper is a condition too, and a word may join it with others.
 */
bool conditions_parse(const struct strings *words, const struct wrappers *wrappers,
                      struct condition **conditions, size_t *count);

/* A word of --condition without the directories of its files, which join `files` if given. */
const char *condition_without_paths(const char *word, struct strings *files);

const char *condition_obstacle(const struct condition *condition,
                               const struct condition_host *host);

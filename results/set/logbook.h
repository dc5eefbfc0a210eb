/* A folder that a job adds to night by night: its results, and the attempts that left none. */
#pragma once

#include "results/set/group.h"

/* Results that began within this time of each other may be of one night. */
enum { NIGHT_SECONDS = 12 * 3600 };

enum night_order { ORDER_DATE, ORDER_KERNEL };

/* One result, or the numbered boots or runs of one folder. Text is interned. */
struct night {
    struct subset runs;
    const char *name; /* its folder, from the logbook's */
    double time;      /* in seconds since 1970; NAN without a date */
    bool in_host_folder;
};

enum lapse_kind { LAPSE_FAILED, LAPSE_VERIFY, LAPSE_DAMAGED, LAPSE_UNPLACED, LAPSE_IMPORT };

/* A folder that has no place among the nights. */
struct lapse {
    enum lapse_kind kind;
    const char *name, *why;
    bool is_latest; /* no later night has superseded it */
};

/* Zeroed means empty. */
struct logbook {
    struct set set; /* the meta of each result; store_load_rows() has the rest */
    struct night *nights;
    size_t night_count;
    struct lapse *lapses;
    size_t lapse_count;
    bool by_name; /* no result has a date, so the folders' names give the order */
};

/* Leaves the nights in order. False has set fail_message(): there is none. */
bool logbook_load(struct logbook *book, const char *path, enum night_order order);
/* Fails with the cause of the first lapse. */
bool logbook_fail_empty(const struct logbook *book, const char *path);
void logbook_free(struct logbook *book);

static inline const struct result *logbook_result(const struct night *night)
{
    return night->runs.results[0];
}

/* Finding, listing and naming the rows of a result. */
#ifndef REPORT_ROWS_H
#define REPORT_ROWS_H

#include "results/model.h"

#define PRECISE_CLOCK "clock-gettime-monotonic"
#define COARSE_CLOCK "clock-gettime-monotonic-coarse"

enum { USUAL_PATHS = 3 };
extern const char *const usual_paths[USUAL_PATHS];

/* A result, ready to be shown. */
struct run {
    const struct result *result;
    char *name;                /* unique in the report; "" for a lone result without a label */
    const struct row **sorted; /* by key */
    struct key usual;          /* the condition, worker, CPU and threads of its main table */
    double ghz;                /* the core's clock speed, or NAN */
    size_t timed, noisy;       /* rows */
};

/* Returned by value, like a number. */
struct words {
    char text[256];
};

void run_init(struct run *run, const struct result *result);
void run_free(struct run *run);
/* NULL when there is no such row. */
const struct row *run_find(const struct run *run, struct key key);
/* The row of the main table, or NULL unless it has a time. */
const struct row *run_timed(const struct run *run, const char *case_name, const char *path);
/* The `choice`th best row to price kernel entry by; false past the last. */
bool entry_call(size_t choice, const char **case_name, const char **path);
/* The best of them that the run has timed, or NULL. */
const struct row *run_entry_row(const struct run *run);

/* `key`, with one part taken from `other`. */
struct key key_from(struct key key, enum axis axis, const struct key *other);
/* Whether the key belongs in the run's main table. */
bool is_usual(const struct run *run, struct key key);
/* The few cases that stand for the rest where there is no room for all. */
bool is_headline(const struct key *key);

/* All of them if there are at most `limit`; else the headline cases, or failing those the first. */
struct keys keys_selection(const struct keys *keys, size_t limit);

/* "musl", "CPU 3", "2 threads". */
struct words axis_words(const struct key *key, enum axis axis);
/* What sets the key apart from a default row, but for one axis: "musl, 2 threads", or "". */
struct words variant_words(const struct key *key, enum axis omitted);
/* "getppid by libc (musl)". */
struct words row_words(const struct key *key, enum axis omitted);
struct words words_of(const char *format, ...) G_GNUC_PRINTF(1, 2);

#endif

/* A result in memory; docs/result-format.md describes every field. Unknown figures are NAN. */
#ifndef RESULTS_MODEL_H
#define RESULTS_MODEL_H

#include <math.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "util/alloc.h"

enum { RESULT_FORMAT = 1 };

enum status { STATUS_OK, STATUS_UNAVAILABLE, STATUS_FAILED };
enum entry { ENTRY_UNKNOWN, ENTRY_USER, ENTRY_KERNEL };
enum quality {
    QUALITY_NONE, /* the row was not timed */
    QUALITY_QUIET,
    QUALITY_NOISY,
    QUALITY_FIXED,
    QUALITY_EMULATED,
    QUALITY_IMPORTED
};
enum scope { SCOPE_BOTH, SCOPE_USER, SCOPE_KERNEL };

/* The words of the files, indexed by the enums above and ended by NULL. */
extern const char *const status_names[];
extern const char *const entry_names[];
extern const char *const quality_names[];
extern const char *const scope_names[];

/* The most by which a busy sibling thread multiplies a cost, and so inflates a noisy row. */
#define SIBLING_FACTOR 3.0

struct row_key {
    char *case_name;
    char *path;
    char *condition;
    char *worker;
    char *cpu;
    uint32_t threads;
};

/* A figure and its 95% interval. */
struct estimate {
    double value, lo, hi;
};

/* What summarize() derives from the raw files. Doubles only, so that a table can walk them. */
struct figures {
    struct estimate ns, cycles;
    struct estimate ns_mean, cycles_mean;
    struct estimate stall_pct;
    double ns_all, ns_min;
    double ns_p05, ns_p25, ns_p75, ns_p95;
    double quiet_share, taken_share;
    double batches;
    double dof;
    double width_floor, window_floor;
    double calls_per_s;
    struct estimate added_ns, added_cycles, added_pct;
    double added_ns_all;
    double latency_p50, latency_p90, latency_p99, latency_p999, latency_max;
    double latency_calls;
    double first_call_ns;
};

struct row {
    struct row_key key;
    enum status status;
    char *reason; /* never NULL */
    enum entry entry;
    double resolution_ns;
    enum quality quality;
    struct figures figures;
};

/* What the witnesses saw on one side of a batch. */
struct witness {
    double cycle_ns;
    double width_ns;
    double window_ns;
    double branch_ns;
};

/* One timed batch. */
struct sample {
    uint32_t row;     /* index into result.rows */
    uint32_t process; /* which of the run's workers, counted from 0 */
    uint32_t cpu;
    uint32_t calls;
    uint32_t preempted; /* 1 when the scheduler or the host took the CPU away meanwhile */
    double start_us;
    double elapsed_ns;
    struct witness before, after;
};

/* `count` single calls of one row that each took `ns`. */
struct latency {
    uint32_t row;
    uint32_t first; /* 1 for the first call of a fresh process */
    uint32_t count;
    double ns;
};

struct counter {
    uint32_t row;
    char *event;
    enum scope scope;
    double per_call;
    double running_share;
};

struct meta_entry {
    char *key;
    char *value;
};

/* Owns all it points to. Zeroed means empty. */
struct result {
    char *folder; /* where it was loaded from, or NULL */
    struct meta_entry *meta;
    size_t meta_count;
    struct row *rows;
    size_t row_count;
    struct sample *samples;
    size_t sample_count;
    struct latency *latencies;
    size_t latency_count;
    struct counter *counters;
    size_t counter_count;
};

static inline bool known(double figure)
{
    return !isnan(figure);
}

/* The value, or "" when the key is absent. */
const char *meta_get(const struct result *result, const char *key);
/* The value as a number, or NAN. */
double meta_number(const struct result *result, const char *key);
/* Adds the key, or replaces its value. */
void meta_set(struct result *result, const char *key, const char *format, ...) PRINTF_LIKE(3, 4);

/* A borrowed key for `plain,native,auto,1`. */
struct row_key default_key(const char *case_name, const char *path);
/* Orders keys as strcmp() does; 0 means the same row. */
int key_compare(const struct row_key *a, const struct row_key *b);
/* Whether they differ in case and path at most. */
bool keys_share_workers(const struct row_key *a, const struct row_key *b);

/* Appends an `ok` row with a copy of `key` and nothing known. The address holds until the next. */
struct row *result_add_row(struct result *result, const struct row_key *key);
/* A linear search; NULL when there is no such row. */
const struct row *result_find_row(const struct result *result, const struct row_key *key);
void row_set_status(struct row *row, enum status status, const char *reason);
void row_forget_figures(struct row *row);

void result_free(struct result *result);

#endif

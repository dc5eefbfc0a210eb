/* A result in memory. docs/reference/result-format.md describes every field. */
#pragma once

#include <stdio.h>

#include "results/row.h"
#include "results/stats/sample.h"

enum { RESULT_FORMAT = 1 };
/* Raised by a change to the way of measuring that moves a figure. */
enum { METHOD_REVISION = 2 };

enum scope { SCOPE_BOTH, SCOPE_USER, SCOPE_KERNEL };

struct counter {
    uint32_t row;
    const char *event;
    enum scope scope;
    double per_call;
    double running_share;
};

/* How far a row's clock on `other_cpu` is ahead of the same on `cpu`. */
struct offset {
    uint32_t row, cpu, other_cpu;
    double ns, ns_lo, ns_hi; /* it lies between the two for certain, and `ns` is their middle */
    uint32_t readings, backwards; /* that were passed on; that lay behind the one before */
    double back_ns;               /* the most by which one did, or 0 */
};

struct meta_entry {
    const char *key, *value;
};

/* What `boot` and the playbook left beside a result. Text is interned, and NULL for none. */
struct traces {
    const char *failure;        /* why a run or a boot gave no result */
    const char *verify_failure; /* the first that a verify.ktap reports */
    const char *faults;         /* the ids of those in a doctor.json, separated by spaces */
    uint32_t checks_passed;     /* in the nearest verify.ktap */
    bool verified, diagnosed;   /* whether there are such files */
};

/* Owns its arrays. Its text is interned, so a fleet keeps each name once. Zeroed means empty. */
struct result {
    const char *folder;  /* where it was loaded from, or NULL */
    const char *name;    /* unique in its set, once set_name() has given one */
    const char *absence; /* if set, why a host has no result: this one has only its `host` */
    struct traces traces;
    struct meta_entry *meta;
    uint32_t *meta_order; /* indexes of `meta`, sorted by key */
    size_t meta_count;
    struct row *rows;
    size_t row_count;
    struct dataset *dataset; /* what the statistics keep of the samples, or NULL */
    int spool_errno;         /* of a write to the spool that failed */
    FILE *spool;             /* the samples themselves, until they are stored; or NULL */
    size_t sample_count;
    struct latency *latencies;
    size_t latency_count;
    struct counter *counters;
    size_t counter_count;
    struct offset *offsets;
    size_t offset_count;
};

/* Appends an `ok` row of which nothing is known. The address holds until the next is added. */
struct row *result_add_row(struct result *result, const struct key *key);

/* Frees the rows of a result that has no samples or counters, and keeps its meta. */
void result_drop_rows(struct result *result);
void result_free(struct result *result);

#define EACH_ROW(each, result)                                                                     \
    for (__typeof__(*(result)->rows) *(each) = (result)->rows;                                     \
         (each) != (result)->rows + (result)->row_count; (each)++)

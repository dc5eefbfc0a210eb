/* One result, indexed, with what its own rows say of each other. */
#pragma once

#include "results/result.h"

/* What the costs of a result are. An emulated one has none, unless it counted instructions. */
enum measure { MEASURE_TIME, MEASURE_INSTRUCTIONS, MEASURE_NONE, MEASURES };

struct run {
    const struct result *result;
    struct keys keys;        /* of its rows, in their order */
    struct key usual;        /* the condition, worker, CPU and threads of its main table */
    const struct row *entry; /* the one that best prices kernel entry, or NULL */
    double ghz;              /* the core's clock speed, or NAN */
    size_t timed, noisy;     /* rows */
    enum measure measure;
};

struct run run_of(const struct result *result);
void run_free(struct run *run);

/* NULL when there is no such row. */
const struct row *run_find(const struct run *run, struct key key);
/* The same call under `plain`, or NULL. */
const struct row *run_plain(const struct run *run, const struct row *row);
/* The key of a call in the main table. */
struct key run_key(const struct run *run, const char *case_name, const char *path);
/* That row, or NULL unless it has a time. */
const struct row *run_timed(const struct run *run, const char *case_name, const char *path);
/* The same for the headline case that has these traits. */
const struct row *run_headline(const struct run *run, uint32_t traits, const char *path);
/* Whether the key belongs in the main table. */
bool run_is_usual(const struct run *run, const struct key *key);

/* Whether the row can price kernel entry, and whether one such row does so better than another. */
bool run_prices_entry(const struct run *run, const struct row *row);
bool run_prices_entry_better(const struct row *row, const struct row *other);

/* Two sides, row by row. `compare` and `report` both judge through this. */
#pragma once

#include "results/analysis/compared.h"
#include "results/stats/shift.h"
#include "util/fail.h"

struct pair_options {
    double threshold_pct; /* NAN for the default, which depends on the methods */
    double floor_ns;
    bool typical_only; /* the caller will not use the mean */
    struct accepted_costs accepted;
};

/* A reason, apart from any row, for which a pair cannot pass. Those of BASE come before NEW's. */
enum objection_kind {
    OBJECTION_ABSENT,
    OBJECTION_VERIFY = OBJECTION_ABSENT + SIDES,
    OBJECTION_SAME_BOOT = OBJECTION_VERIFY + SIDES,
    OBJECTION_NO_BOOT_HASH,
};

struct objection {
    enum objection_kind kind;
    enum verdict verdict;
    const char *detail; /* what the host said, or "" */
};

struct pair {
    const char *host; /* "" when the results name none, or different ones */
    struct side side[SIDES];
    struct objection *objections;
    size_t objection_count;
    struct setting_changes changes;
    struct compared *rows; /* in the order of the files */
    size_t *order;         /* indexes of `rows`, with the changed ones first */
    size_t row_count, timed_count;
    bool imported; /* either side */
    double threshold_pct;
    enum unit unit; /* of most timed rows */
    bool has_peers; /* other hosts served as its repeats */
    struct shift shift;
    size_t counts[VERDICT_COUNT]; /* of rows */
    enum verdict verdict;
};

/* The three steps. In between, a fleet counts all its rows and lets its hosts inform each other. */
struct pair pair_match(struct subset base, struct subset new);
void pair_judge(struct pair *pair, const struct pair_options *options, size_t rows_judged);
void pair_conclude(struct pair *pair, size_t rows_judged);
/* All three, for a pair by itself. */
struct pair pair_compare(struct subset base, struct subset new, const struct pair_options *options);
void pair_free(struct pair *pair);

/* Adds an objection, unless the pair has one of that kind. */
void pair_object(struct pair *pair, enum objection_kind kind, enum verdict verdict,
                 const char *detail);

/* NULL when the side is missing. */
static inline const struct result *pair_result(const struct pair *pair, int side)
{
    return side_result(&pair->side[side]);
}

/* NULL when neither side has the row. */
const struct compared *pair_find(const struct pair *pair, struct key key);
const char *pair_cpu_model(const struct pair *pair);
/* The median clock speed of a side in GHz, and its change as a share; NAN without cycles. */
double pair_ghz(const struct pair *pair, int side);
double pair_clock_change(const struct pair *pair);
/* The median change of the rows that enter the kernel, or of the others; NAN without any. */
double pair_median_percent(const struct pair *pair, bool kernel);
/* Of the rows with the pair's verdict, the one that moved most, if by more than *size percent. */
const struct compared *pair_largest_change(const struct pair *pair, double *size);
enum unit pair_row_unit(const struct pair *pair, const struct compared *row);
/* A side's figure in that unit. */
double pair_row_cost(const struct pair *pair, const struct compared *row, int side,
                     enum statistic statistic);

enum exit_status pair_exit_status(enum verdict verdict);
/* The exit status that a row asks for: beside an import, a `missing` one is merely listed. */
enum exit_status pair_row_status(const struct pair *pair, const struct compared *row);

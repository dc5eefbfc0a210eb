/* Two sides, row by row. `compare` and `report` both judge through this. */
#pragma once

#include "results/analysis/compared.h"
#include "results/analysis/experiment.h"
#include "results/analysis/objection.h"
#include "results/set/selection.h"
#include "results/stats/shift.h"
#include "util/fail.h"

struct pair_options {
    double threshold_pct; /* NAN for the default, which depends on the methods */
    double floor_ns;
    bool typical_only; /* the caller will not use the mean */
    bool strict;       /* a caveat keeps the pair from passing */
    struct accepted_costs accepted;
    struct selection selection; /* the rows whose verdicts count */
};

/* A row before it is judged. */
struct matched {
    const struct row *row;
    struct pooled_row side[SIDES];
    struct timekeeping *clock; /* until the row is judged, which then owns it */
};

/* Of the rows that there were to judge, how many were compared in each respect. */
struct judged {
    size_t rows, by_cost, by_entry, by_step;
};

struct pair {
    const char *host; /* "" when the results name none, or different ones */
    struct side side[SIDES];
    struct experiment experiment;
    struct objection *objections; /* in the order of their kinds */
    size_t objection_count;
    struct setting_changes changes;
    struct matched *matched; /* until pair_drop_matched() */
    struct paired *paired;   /* likewise, one for each; NULL unless the boots were paired */
    struct compared *rows;   /* once judged; all are in the order of the files */
    uint32_t *order;         /* indexes of `rows`, with the changed ones first */
    size_t row_count, timed_count;
    size_t unselected; /* once concluded, so many more rows follow those of `row_count` */
    bool imported;     /* either side */
    bool counted;      /* both sides, by the method exact */
    bool same_cpu, strict;
    double threshold_pct;
    double ghz[SIDES]; /* the median clock speed; NAN without cycles */
    enum unit unit;    /* of most timed rows */
    bool has_peers;    /* other hosts served as its repeats */
    struct shift shift;
    size_t counts[VERDICT_COUNT]; /* of rows */
    struct judged judged;
    enum verdict verdict;
};

/*
 * The three steps. In between, a fleet counts all its rows and lets its hosts inform each other.
 * Only the first needs the results' rows.
 */
struct pair pair_match(struct subset base, struct subset new);
void pair_judge(struct pair *pair, const struct pair_options *options, size_t rows_judged);
void pair_conclude(struct pair *pair, const struct pair_options *options, size_t rows_judged);
/* All three, for a pair by itself. */
struct pair pair_compare(struct subset base, struct subset new, const struct pair_options *options);
/* For a caller that changes the matched figures before they are judged. */
void pair_count_timed(struct pair *pair);
/* The one that was given, or the default for these results, which may be NULL. */
double pair_threshold_pct(const struct pair_options *options, const struct result *base,
                          const struct result *new);
/* Frees half of a judged pair's memory, which only pair_pooled() would need. */
void pair_drop_matched(struct pair *pair);
void pair_free(struct pair *pair);

/* Each adds an objection to a concluded pair, unless that side has one of its kind. */
void pair_add_objection(struct pair *pair, struct objection objection);
void pair_object(struct pair *pair, enum objection_kind kind, int side, const char *detail);
void pair_object_if_any(struct pair *pair, enum objection_kind kind, int side, size_t count);

/* NULL when the side is missing. */
static inline const struct result *pair_result(const struct pair *pair, int side)
{
    return side_result(&pair->side[side]);
}

static inline bool pair_has_both_sides(const struct pair *pair)
{
    return pair_result(pair, BASE) && pair_result(pair, NEW);
}

/* NULL when neither side has the row. */
const struct compared *pair_find(const struct pair *pair, struct key key);
const struct pooled *pair_pooled(const struct pair *pair, const struct compared *row, int side);
const char *pair_cpu_model(const struct pair *pair);
/* As a share; NAN without cycles. */
double pair_clock_change(const struct pair *pair);
/* The median change of the rows that enter the kernel, or of the others; NAN without any. */
double pair_median_percent(const struct pair *pair, bool kernel);
/* Of the rows whose cost has the pair's verdict, the one that moved most, if over *size percent. */
const struct compared *pair_largest_change(const struct pair *pair, double *size);

enum exit_status pair_exit_status(enum verdict verdict);
/* The exit status that a row asks for: beside an import, a `missing` one is merely listed. */
enum exit_status pair_row_status(const struct pair *pair, const struct compared *row);

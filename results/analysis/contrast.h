/* Whether costs that a report sets side by side differ, by the statistic of `compare`. */
#pragma once

#include "results/analysis/matrix.h"
#include "results/analysis/run.h"
#include "results/stats/difference.h"

/* The results in which one row costs least and most. */
struct cost_range {
    struct key key;
    const struct run *least, *most; /* NULL unless two results have costs that compare */
    bool differs;
    /* Why not, if their times alone would say so. */
    bool by_clock;
    enum doubt disturbance;
};

/* Whether two chosen rows differ in cost by enough to state. Either may be NULL. */
bool contrast_rows(const struct row *base, const struct row *other);
/* The same in cycles, where both are quiet and have them. */
bool contrast_rows_by_cycles(const struct row *base, const struct row *other);
/* As contrast_rows() for any of the run's rows, by compare's default threshold and by `floor`. */
bool contrast_rows_much(const struct run *run, const struct row *base, const struct row *other,
                        double floor);
/* Whether what the row's condition adds is clear. */
bool contrast_condition(const struct run *run, const struct row *row, double floor);
/* Whether two results' costs of a row may be set against each other: real times, or like counts. */
bool contrast_compares(const struct run *a, const struct run *b, struct key key);
/* The rows whose typical time `compare --floor FLOOR` calls changed, or whose count moved. */
struct keys contrast_results(const struct run *base, const struct run *other, double floor_ns);

/*
 * Among the results whose cost compares with that of `anchor`. `runs` has one for each result of
 * the matrix's set.
 */
struct cost_range contrast_range(const struct matrix *matrix, const struct run *runs, size_t count,
                                 const struct run *anchor, struct key key, double floor_ns);

/* Whether a timed row's cost is too near zero to divide by. */
bool contrast_is_near_zero(const struct row *row);
/* Of two rows of one run. */
struct estimate contrast_ratio(const struct row *a, const struct row *b);
/* The same in cycles, where both are quiet and have them. */
struct estimate contrast_ratio_by_cycles(const struct row *a, const struct row *b);
/* The quiet row whose mean lies furthest above its typical cost, if that is far; else NULL. */
const struct row *contrast_stalling_row(const struct run *run, double floor);

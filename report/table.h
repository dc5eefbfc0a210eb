/* A table of a document. Cells fill the rows in reading order. Its text is interned. */
#pragma once

#include <glib.h>

#include "report/bound.h"
#include "results/columns.h"
#include "results/stats/estimate.h"
#include "results/stats/verdict.h"

/* Colour or weight, which a pipe and mail lack: the words must say it too. */
enum mark { MARK_NONE, MARK_GOOD, MARK_BAD, MARK_NOTICE, MARK_FAINT };
/* ALIGN_NUMBER lines up decimal points, and sorts by value on the page. */
enum align { ALIGN_LEFT, ALIGN_NUMBER };

struct cell {
    const char *text;
    const char *detail; /* NULL, or a faint addition such as "±0.4" */
    char flags[8];      /* signs such as "*", which a note explains */
    enum mark mark;
    unsigned rank; /* 0, or its place when the page sorts words that have an order of their own */
};

struct table_column {
    const char *title;
    enum align align;
    /* Too wide a table drops such columns from the right, then wraps words, then splits. */
    bool optional;
    bool goes_with_previous; /* if it is left out, so is the column before it */
    bool breaks;             /* its words break before the table splits */
    bool holds_steps;        /* whose ≤ and ≥ do not come from noise */
    const char *short_title; /* NULL, or what plain text shows where the titles do not fit */
};

struct table {
    struct table_column *columns;
    size_t column_count;
    struct cell *cells;
    size_t cell_count;
    size_t key_columns; /* how many name the row: they repeat, or stay in view; 1 at first */
    const char *folded; /* NULL, or the line under which the page folds the table away */
};

/* The addresses of columns and cells hold until the next one is added. */
struct table_column *table_column(struct table *table, enum align align, const char *format, ...)
    G_GNUC_PRINTF(3, 4);
/* One column for each title. */
#define TABLE_COLUMNS(table, align, ...)                                                           \
    table_columns(table, align, (const char *const[]){__VA_ARGS__, NULL})
void table_columns(struct table *table, enum align align, const char *const *titles);
struct cell *table_cell(struct table *table, const char *format, ...) G_GNUC_PRINTF(2, 3);
/* The value, with the half-width as its detail; "-" when unknown. */
struct cell *table_estimate(struct table *table, struct estimate estimate);
/* The same with a sign, for a difference. */
struct cell *table_difference(struct table *table, struct estimate estimate);
/* The same two for what may be a bound, which has no detail. */
struct cell *table_bounded(struct table *table, struct estimate estimate, enum bound bound);
struct cell *table_bounded_difference(struct table *table, struct estimate estimate,
                                      enum bound bound);
struct cell *table_bounded_percent(struct table *table, struct estimate percent, enum bound bound);
/* Instructions; `sign` is "" or "+". */
struct cell *table_count(struct table *table, struct estimate count, const char *sign);
/* The page sorts these by gravity. */
struct cell *table_verdict(struct table *table, enum verdict verdict);
struct cell *table_number(struct table *table, double value);
/* Removes the columns after the first that hold nothing but "" and "-". */
void table_drop_empty_columns(struct table *table);
void table_free(struct table *table);

static inline size_t table_rows(const struct table *table)
{
    return table->column_count ? table->cell_count / table->column_count : 0;
}

static inline struct cell *table_at(const struct table *table, size_t row, size_t column)
{
    return &table->cells[row * table->column_count + column];
}

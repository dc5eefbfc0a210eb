/* The columns of a result's files. Whatever prints their values through these prints the same. */
#ifndef RESULTS_COLUMNS_H
#define RESULTS_COLUMNS_H

#include "results/model.h"

/* Each names the type of the field at the column's offset. */
enum column_kind {
    COLUMN_TEXT,   /* char * */
    COLUMN_NAME,   /* char *: text that is never empty, and is read in lower case */
    COLUMN_WORD,   /* an enum: an index into `words` */
    COLUMN_COUNT,  /* uint32_t */
    COLUMN_FIGURE, /* double, never negative: 7 significant digits */
    COLUMN_SIGNED, /* the same, of either sign */
    COLUMN_RAW,    /* double, never negative: every digit of as_stored() */
};

struct column {
    const char *name;
    enum column_kind kind;
    bool required; /* a file without the column is refused */
    size_t offset;
    const char *const *words;
};

struct columns {
    const struct column *items;
    size_t count;
};

/* The first KEY_COLUMNS of summary_columns and row_columns name the row. */
enum { KEY_COLUMNS = 6, CELL_SIZE = 32 };

extern const struct columns summary_columns; /* of struct row */
extern const struct columns row_columns;     /* of struct row: rows.csv, but for `row` */
extern const struct columns counter_columns; /* of struct counter: counters.csv, but for the key */
extern const struct columns sample_columns;  /* of struct sample */
extern const struct columns latency_columns; /* of struct latency */
extern const struct columns meta_columns;    /* of struct meta_entry */

static inline bool column_is_number(const struct column *column)
{
    return column->kind >= COLUMN_COUNT;
}

/* The cell of `item`, unescaped; "" when unknown. A number is written into `buffer`. */
const char *column_cell(const struct column *column, const void *item, char buffer[CELL_SIZE]);
/* A figure as summary.csv has it: 7 significant digits, no trailing zeros, "" when not finite. */
const char *figure_cell(double figure, char buffer[CELL_SIZE]);

#endif

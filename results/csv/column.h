/* A CSV column that maps onto a field of a struct, and the text of its cells. */
#pragma once

#include <stdbool.h>
#include <stddef.h>

/* Each names the type of the field at the column's offset. Text that is read is interned. */
enum column_kind {
    COLUMN_TEXT,   /* const char * */
    COLUMN_NAME,   /* const char *: never empty, and read in lower case */
    COLUMN_WORD,   /* an enum: an index into `words` */
    COLUMN_FLAGS,  /* uint32_t: a bit for each of `words`, which spaces separate */
    COLUMN_DIGITS, /* const char *: a whole number in decimal */
    COLUMN_COUNT,  /* uint32_t; in a column that is not required, an empty cell is 0 */
    COLUMN_FIGURE, /* double, never negative: 7 significant digits */
    COLUMN_SIGNED, /* the same, of either sign */
    COLUMN_RAW,    /* double, never negative: six decimals */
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

/* Room for a number, or for all the words of a COLUMN_FLAGS. */
enum { CELL_SIZE = 512 };

static inline bool csv_is_number(const struct column *column)
{
    return column->kind >= COLUMN_DIGITS;
}

/* The cell of `item`, unescaped; "" when unknown. It may lie in `buffer`. */
const char *csv_cell(const struct column *column, const void *item, char buffer[CELL_SIZE]);
/* A figure as summary.csv has it: 7 significant digits, no trailing zeros, "" when not finite. */
const char *csv_figure_cell(double figure, char buffer[CELL_SIZE]);

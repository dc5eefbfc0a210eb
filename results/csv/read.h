/*
 * Reads a CSV file in the forms that spreadsheets and editors leave it, which are in
 * docs/reference/reading-files.md. Functions that return false have set fail_message().
 */
#pragma once

#include <stdint.h>

#include "results/csv/column.h"

enum { FIELD_LIMIT = 256 << 10 };

/* The decimal mark that a file has used so far. */
struct decimal_mark {
    char mark;   /* 0 before the first */
    size_t line; /* of the first */
    bool proven; /* by a number in which it cannot be a thousands separator */
};

/* One data line. The handler may change the cells, which last until it returns. */
struct csv_record {
    struct columns columns;
    char **cells; /* one for each of `columns`; "" where the file lacks the column */
    size_t line;
    /* The column whose cell ends the file without a line end, and so may be cut short; or NULL. */
    const struct column *open_end;
    struct decimal_mark decimal;
};

/* On false, the reader puts the file and the line in front of fail_message(). */
typedef bool csv_handler(struct csv_record *record, void *context);

/* Finds `columns` by name, and calls `handle` for every data line. `limit` is in bytes. */
bool csv_read(const char *path, uint64_t limit, struct columns columns, csv_handler *handle,
              void *context);

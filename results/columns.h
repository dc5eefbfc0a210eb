/* The columns of a result's files. Whatever prints their values through these prints the same. */
#pragma once

#include "results/csv/column.h"

extern const struct columns key_columns;     /* of struct row: one for each axis */
extern const struct columns summary_columns; /* of struct row, beginning with those */
extern const struct columns row_columns;     /* of struct row: rows.csv, but for `row` */
extern const struct columns counter_columns; /* of struct counter: counters.csv, but for the key */
extern const struct columns offset_columns;  /* of struct offset: offsets.csv, but for the key */
extern const struct columns sample_columns;  /* of struct sample */
extern const struct columns latency_columns; /* of struct latency */
extern const struct columns meta_columns;    /* of struct meta_entry */

extern const char *const step_names[]; /* by enum step_kind */

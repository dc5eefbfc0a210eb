/* The cells of a CSV record as values. Functions that return false have set fail_message(). */
#pragma once

#include "results/csv/read.h"

/* Checks `count` cells from `first` on, and stores them in `item`. */
bool csv_take_cells(struct csv_record *record, size_t first, size_t count, void *item);
/* A finite number with either decimal mark, or NAN for an empty cell. `name` is for messages. */
bool csv_take_number(struct csv_record *record, const char *name, char *cell, double *number);

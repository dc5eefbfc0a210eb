/* CSV output that is safe in a spreadsheet and on a terminal. Errors stay in the stream. */
#pragma once

#include <stdio.h>

#include "results/csv/column.h"

/* Start with {.file = ...}. */
struct csv_writer {
    FILE *file;
    bool in_line;
};

/*
 * Quoted only when needed. Text that a spreadsheet would run as a formula gets a ' in front, which
 * the reader removes. Controls other than line feed and tab are written as text_printable() shows
 * them.
 */
void csv_put_text(struct csv_writer *writer, const char *text);
/* As csv_figure_cell() gives it. */
void csv_put_figure(struct csv_writer *writer, double figure);
/* The columns' names, and their cells for `item`. Neither ends the line. */
void csv_put_names(struct csv_writer *writer, struct columns columns);
void csv_put_cells(struct csv_writer *writer, struct columns columns, const void *item);
void csv_end_line(struct csv_writer *writer);

/* Whether csv_put_text() puts a ' in front. */
bool csv_needs_guard(const char *text);

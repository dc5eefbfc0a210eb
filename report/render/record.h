/* Named fields, written as a line of CSV or as a JSON object, so that one function serves both. */
#pragma once

#include <jansson.h>

#include "results/csv/write.h"
#include "results/stats/estimate.h"

/* For CSV start with {.csv.file = ...}; for JSON, with record_object(). */
struct record {
    struct csv_writer csv;
    bool is_header; /* the line gets the fields' names in place of their values */
    json_t *object;
};

/* In JSON an empty text is null, as is NULL, and an unknown figure. */
void record_text(struct record *record, const char *name, const char *text);
void record_figure(struct record *record, const char *name, double figure);
/* NAME, NAME_lo and NAME_hi. */
void record_estimate(struct record *record, const char *name, struct estimate estimate);
/* These two keep an empty text. The second gives a cell as a result's file has it. */
void record_string(struct record *record, const char *name, const char *text);
void record_cell(struct record *record, const char *name, const struct column *column,
                 const void *item);
/* In CSV, ends the line, and with it the header. */
void record_end(struct record *record);

/* JSON only. What these add is owned by what it was added to. */
struct record record_object(void);
void record_flag(struct record *record, const char *name, bool flag);
struct record record_add_object(struct record *record, const char *name);
json_t *record_add_array(struct record *record, const char *name);
struct record record_append_object(json_t *array);
void record_append_text(json_t *array, const char *text);
/* Prints the object in ASCII, so that no control character reaches a terminal, and frees it. */
void record_print(FILE *out, struct record *record, size_t jansson_flags);

/* Words, numbers and columns of figures: what importers read a line with. */
#pragma once

#include <glib.h>
#include <stdbool.h>
#include <stdint.h>

#include "results/key.h"

enum { SCAN_NAME_SIZE = 64, SCAN_COLUMN_LIMIT = 8 };

enum line_kind {
    LINE_FOREIGN,   /* not this tool's */
    LINE_IGNORED,   /* this tool's, with nothing to keep */
    LINE_FIGURES,   /* the row is filled */
    LINE_NO_VDSO,   /* the vDSO lacks the function in the row's `name` */
    LINE_PARTIAL,   /* as LINE_SKIPPED, unless the tool's next line has the figure */
    LINE_SKIPPED,   /* the tool's, but not a time that can be imported; fail_message() says why */
    LINE_AMBIGUOUS, /* stops the import; fail_message() says why */
};

/* One row, with a figure for each column of the line. */
struct scanned_row {
    char name[SCAN_NAME_SIZE];
    const char *path;
    const char *tool;             /* the importer's name */
    const char *axes[AXIS_COUNT]; /* from AXIS_CONDITION on, interned; NULL where it is the usual */
    const char *source;           /* the run that the line itself names, or NULL */
    const char *remark;           /* what the user should know of how it is read, or NULL */
    const char
        *tag; /* words after the figure that may name it, as in "(before)"; interned, or NULL */
    bool is_throughput; /* the figures are calls per second of all threads, not ns per call */
    bool times_a_stub;  /* the tool prints a vDSO figure even when there is no such function */
    bool stands_alone;  /* a run of the tool prints no other figure */
    bool has_words;     /* after its figures */
    bool failed;
    size_t column_count;
    double figures[SCAN_COLUMN_LIMIT]; /* NAN where the tool says that it did not test */
};

/* The scan_ functions pass over blanks, and advance *text only when they return true. */

/* Matches `words` in any letter case; a space there stands for any number of blanks. */
bool scan_words(const char **text, const char *words);
/* A name such as clock-gettime-tai, put into lower case. */
bool scan_name(const char **text, char name[SCAN_NAME_SIZE]);
/* syscall, libc or vdso. */
bool scan_path(const char **text, const char **path);
/* "not tested", or what people write in its place. */
bool scan_untested(const char **text);
/* The first of the NULL-terminated `choices` that comes next, or NULL. */
const char *scan_any(const char **text, const char *const *choices);
/* A whole number, perhaps with thousands separators. */
bool scan_count(const char **text, double *count);

/* What the tool itself prints, which decides whether 1,234 is a thousand. */
enum number_style { NUMBER_COUNT, NUMBER_WHOLE_TIME, NUMBER_FRACTION };

struct figure_format {
    enum number_style style;
    const char *units[5]; /* spellings of the one unit, longest first; none for a bare number */
    /* Passes over the line's own start, which side-by-side output repeats. May be NULL. */
    bool (*scan_start)(const char **text, const struct scanned_row *scanned);
};

/* How many numbers end a line, as a table's row; `has_fraction` says whether one has a point. */
size_t scan_last_numbers(const char *text, bool *has_fraction);
/* Whether a number and the unit come next. */
bool scan_is_figure(const char *text, const struct figure_format *format);
/* Reads every column of the rest of a line, passing over remarks and percentages. */
enum line_kind scan_figures(const char *text, const struct figure_format *format,
                            struct scanned_row *scanned);

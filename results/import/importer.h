/* What an importer sees and says: one line at a time, free of quoting and markup. */
#ifndef RESULTS_IMPORT_IMPORTER_H
#define RESULTS_IMPORT_IMPORTER_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum { NAME_SIZE = 64, COLUMN_LIMIT = 8 };

enum line_kind {
    LINE_FOREIGN,   /* not this tool's */
    LINE_CHATTER,   /* this tool's, with nothing to keep */
    LINE_FIGURES,   /* the reading is filled */
    LINE_NO_VDSO,   /* the vDSO lacks the function in the reading's `name` */
    LINE_SKIPPED,   /* surely holds no time of ours; fail_message() says why */
    LINE_AMBIGUOUS, /* stops the import; fail_message() says why */
};

/* One row, with a figure for each column of the line. */
struct reading {
    char name[NAME_SIZE];
    const char *path;
    uint32_t threads;
    bool is_throughput; /* the figures are calls per second of all threads, not ns per call */
    bool times_a_stub;  /* the tool prints a vDSO figure even when there is no such function */
    size_t column_count;
    double figures[COLUMN_LIMIT]; /* NAN where the tool says that it did not test */
};

struct importer {
    const char *name;
    const char *telltales[3]; /* text that earns a warning in a line which nobody understood */
    /* `memory` starts empty, and is the importer's to keep from line to line. */
    enum line_kind (*read)(const char *text, struct reading *reading, char memory[NAME_SIZE]);
};

extern const struct importer vdsotest_importer, perf_bench_importer, getrandom_importer;

/* The scan_ functions pass over blanks, and advance *text only when they return true. */

/* Matches `words` in any letter case; a space there stands for any number of blanks. */
bool scan_words(const char **text, const char *words);
/* A name such as clock-gettime-tai, put into lower case. */
bool scan_name(const char **text, char name[NAME_SIZE]);
/* syscall, libc or vdso. */
bool scan_path(const char **text, const char **path);
/* A whole number, perhaps with thousands separators. */
bool scan_count(const char **text, double *count);

/* What the tool itself prints, which decides whether 1,234 is a thousand. */
enum number_style { NUMBER_COUNT, NUMBER_WHOLE_TIME, NUMBER_FRACTION };

struct figure_format {
    enum number_style style;
    const char *units[5]; /* spellings of the one unit, longest first; none for a bare number */
    /* Passes over the line's own start, which side-by-side output repeats. May be NULL. */
    bool (*scan_start)(const char **text, const struct reading *reading);
};

/* Whether a number and the unit come next. */
bool starts_with_figure(const char *text, const struct figure_format *format);
/* Reads every column of the rest of a line, passing over remarks and percentages. */
enum line_kind scan_figures(const char *text, const struct figure_format *format,
                            struct reading *reading);

#endif

/* Results, shown. Functions that return false have set fail_message(). */
#ifndef REPORT_REPORT_H
#define REPORT_REPORT_H

#include <stdio.h>

#include "results/model.h"

/* Ended by NULL; the first is the default. */
extern const char *const report_format_names[];

/* Zeroed means the defaults. */
struct report_options {
    int format;           /* an index into report_format_names */
    const char *folder;   /* where to write the page too */
    const char *baseline; /* a label, host, boot option or folder */
    double rate;          /* system calls per second, for the share of a core */
    bool relative;
    bool full; /* print all that the page has */
};

/* Under `relative`, the results lose their absolute figures. */
bool report_show(FILE *out, struct result *results, size_t count,
                 const struct report_options *options);

/* One summarized result as the terminal shows it: the table, its notes and the findings. */
bool report_print_text(FILE *out, const struct result *result);

#endif

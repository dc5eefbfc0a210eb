/* Results, shown in a format. Functions that return false have set fail_message(). */
#pragma once

#include <stdio.h>

#include "report/view.h"

/* Ended by NULL; the first is the default. */
extern const char *const report_format_names[];

/* Under `relative`, the results lose their absolute figures. */
bool report_show(FILE *out, struct set *set, const struct report_options *options);
/* One summarized result as the terminal shows it: the table, its notes and the findings. */
bool report_print_text(FILE *out, const struct result *result);
/* As `--format bill` does. */
bool report_print_bill(FILE *out, struct set *set);
/* Whether the format has the bills alone. */
bool report_is_of_bills(const struct report_options *options);

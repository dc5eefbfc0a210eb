/* Results, shown. Functions that return false have set failure(). */
#ifndef REPORT_REPORT_H
#define REPORT_REPORT_H

#include <stdio.h>

#include "results/model.h"

/* One summarized result as the terminal shows it: the table, its notes and the findings. */
bool report_print_text(FILE *out, const struct result *result);

#endif

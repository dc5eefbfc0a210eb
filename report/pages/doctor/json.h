/* A diagnosis for scripts. Write errors are left in `out`. */
#ifndef REPORT_PAGES_DOCTOR_JSON_H
#define REPORT_PAGES_DOCTOR_JSON_H

#include <stdio.h>

#include "results/analysis/diagnosis.h"

void doctor_print_json(FILE *out, const struct diagnosis *diagnosis);

#endif

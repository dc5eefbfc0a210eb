/* A diagnosis for people. Write errors are left in `out`. */
#ifndef REPORT_PAGES_DOCTOR_TEXT_H
#define REPORT_PAGES_DOCTOR_TEXT_H

#include <stdio.h>

#include "results/analysis/diagnosis.h"

void doctor_print_text(FILE *out, const struct diagnosis *diagnosis);

#endif

/* A diagnosis for people, for scripts and for monitoring. Write errors are left in `out`. */
#ifndef REPORT_DOCTOR_DOCTOR_H
#define REPORT_DOCTOR_DOCTOR_H

#include <stdio.h>

#include "results/diagnosis/diagnosis.h"

void doctor_print_text(FILE *out, const struct diagnosis *diagnosis);
void doctor_print_json(FILE *out, const struct diagnosis *diagnosis);
/* The text format that node_exporter's textfile collector reads. */
void doctor_print_prometheus(FILE *out, const struct diagnosis *diagnosis);

#endif

/* A diagnosis as node_exporter's textfile collector reads it. Write errors are left in `out`. */
#ifndef REPORT_PAGES_DOCTOR_PROMETHEUS_H
#define REPORT_PAGES_DOCTOR_PROMETHEUS_H

#include <stdio.h>

#include "results/analysis/diagnosis.h"

void doctor_print_prometheus(FILE *out, const struct diagnosis *diagnosis);

#endif

/* A diagnosis as node_exporter's textfile collector reads it. Write errors are left in `out`. */
#pragma once

#include <stdio.h>

#include "results/analysis/diagnosis.h"

void doctor_print_prometheus(FILE *out, const struct diagnosis *diagnosis);

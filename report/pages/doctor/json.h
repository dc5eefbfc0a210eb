/* A diagnosis for scripts. Write errors are left in `out`. */
#pragma once

#include <stdio.h>

#include "results/analysis/diagnosis.h"

void doctor_print_json(FILE *out, const struct diagnosis *diagnosis);

/* A diagnosis for people. Write errors are left in `out`. */
#pragma once

#include <stdio.h>

#include "results/analysis/diagnosis.h"

void doctor_print_text(FILE *out, const struct diagnosis *diagnosis);

/* The plan of a setup, for people. */
#pragma once

#include <stdio.h>

#include "results/mitigations/boot_plan.h"

/* `of_results` is false for this host, of which nothing has been measured. */
void plan_print_text(FILE *out, const struct setups *setups, bool of_results);

/* The plan of each setup, for programs. */
#pragma once

#include <stdio.h>

#include "results/mitigations/boot_plan.h"

/* `of_results` is false for this host, of which nothing has been measured. */
void plan_print_json(FILE *out, const struct setups *setups, bool of_results);

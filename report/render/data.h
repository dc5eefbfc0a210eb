/* Results as CSV and JSON, as their own files name things. Write errors stay in `out`. */
#pragma once

#include <stdio.h>

#include "report/view.h"

bool data_print_csv(FILE *out, const struct view *view);
bool data_print_counters(FILE *out, const struct view *view);
bool data_print_json(FILE *out, const struct view *view);

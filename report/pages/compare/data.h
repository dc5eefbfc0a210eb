/* A comparison as CSV and JSON, with the same fields in both. Write errors stay in `out`. */
#pragma once

#include "report/pages/compare/words.h"

void compare_print_csv(FILE *out, const struct compare_view *view);
/* A line for each host of a fleet, in place of one for each row. */
void compare_print_hosts_csv(FILE *out, const struct compare_view *view);
void compare_print_json(FILE *out, const struct compare_view *view);

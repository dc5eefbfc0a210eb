/* A history for programs. docs/reference/history.md describes every field. */
#pragma once

#include "results/analysis/history/history.h"

void steps_data_print_csv(FILE *out, const struct history *history);
void steps_data_print_json(FILE *out, const struct history *history);

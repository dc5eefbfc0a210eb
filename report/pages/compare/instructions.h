/* Counts of instructions in a comparison, as text. An exact figure has no "±". */
#pragma once

#include "results/analysis/compared.h"

/* "+0.29", "0": an exact change in percent. */
const char *instructions_percent(double percent);
/* "1.0029": the same as a ratio. */
const char *instructions_ratio(double percent);
/* A side's count, with the digits that are certain; "" if it has none. */
const char *instructions_of_side(const struct compared *row, int side);
/* "350 → 351 instructions, +1 (+0.29%)". */
const char *instructions_figures(const struct compared *row, bool relative);
/* "varies", "varies between boots", or "" for a row that does not. */
const char *instructions_variation(const struct compared *row);
/* What a threshold of 0 makes of an exact change: "--threshold 0 would fail them". */
const char *instructions_hint(double change, size_t rows);

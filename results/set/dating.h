/* When results were made, and which of their dates come from a wrong clock. */
#pragma once

#include "results/result.h"

enum { DAY_SECONDS = 24 * 3600 };

struct dating {
    double time;       /* by meta.csv, in seconds since 1970; NAN without a date from a set clock */
    double named;      /* by its folder's path, or NAN */
    const char *date;  /* as meta.csv has it */
    const char *doubt; /* why `time` cannot place it, or NULL */
};

/* Noon of the last date in the path, as in 2026-01-31 or 20260131; or NAN. */
double dating_named_day(const char *folder);
struct dating dating_of(const struct result *result, const char *folder);
/* Doubts a date that the present or a folder's name contradicts, if most results obey those. */
void dating_cross_check(struct dating *const *all, size_t count);

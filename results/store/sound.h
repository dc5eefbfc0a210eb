/* What a stored result cannot say without contradicting itself. False has set fail_message(). */
#pragma once

#include "results/result.h"

bool sound_meta(const struct result *result);
/* A row of summary.csv; `method` and `revision` are the result's, or "" and NAN. */
bool sound_row(const struct row *row, const char *method, double revision);
/* Its step and skew, which rows.csv has too. */
bool sound_readings(const struct row *row);
bool sound_offset(const struct offset *offset, const struct row *row);

/* Writing a result's files. Functions that return false have set fail_message(). */
#pragma once

#include "results/result.h"

/*
 * Writes every file into an existing folder, normally a staged one, after recording the format and
 * the files' line counts in the result's meta. An imported result gets no raw files, and one
 * without a spool no samples.csv.
 */
bool store_write(struct result *result, const char *folder);
/* Writes meta.csv alone, into a staged folder. */
bool store_write_meta(const struct result *result, const char *folder);
/* Replaces the folder's summary.csv in one step; a link of that name, not what it leads to. */
bool store_replace_summary(const struct result *result, const char *folder);

/* A time as the raw files hold it (never negative), so that storing leaves a summary the same. */
static inline double store_round(double time)
{
    return time < 0 ? 0 : round(time * 1e6) / 1e6;
}

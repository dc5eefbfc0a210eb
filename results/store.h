/* Results on disk. Functions that return false have set failure(), with file, line and cause. */
#ifndef RESULTS_STORE_H
#define RESULTS_STORE_H

#include <stdio.h>

#include "results/model.h"
#include "util/text.h"

enum result_parts {
    LOAD_SUMMARY,  /* meta.csv and summary.csv */
    LOAD_COUNTERS, /* those, and counters.csv if it is there */
    LOAD_RAW,      /* meta.csv, rows.csv, samples.csv and latencies.csv: summarize()'s input */
};

/* On failure `result` is left empty. */
bool result_load(const char *folder, enum result_parts parts, struct result *result);
/* Adds `path` if it is a result, else every result below it, sorted. Finding none is an error. */
bool result_find(const char *path, struct strings *folders);

/*
 * Writes every file into an existing folder, normally a staged one, after recording the format and
 * the files' line counts in the result's meta. An imported result gets no raw files.
 */
bool result_write(struct result *result, const char *folder);
/* Replaces the folder's summary.csv in one step. */
bool result_replace_summary(const struct result *result, const char *folder);

/* A time as the raw files hold it (never negative), so that storing leaves a summary the same. */
static inline double as_stored(double time)
{
    return time < 0 ? 0 : round(time * 1e6) / 1e6;
}

#endif

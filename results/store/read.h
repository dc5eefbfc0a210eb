/* Loading a result's files, and refusing what cannot be a whole, sound result. */
#pragma once

#include "results/result.h"

enum result_parts {
    LOAD_META,     /* meta.csv alone */
    LOAD_SUMMARY,  /* meta.csv and summary.csv */
    LOAD_COUNTERS, /* those, and counters.csv and offsets.csv if they are there */
    LOAD_RAW, /* meta.csv, rows.csv, samples.csv and latencies.csv: what a summary is made of */
};

/* On failure `result` is left empty, and fail_message() has the file, the line and the cause. */
bool store_load(const char *folder, enum result_parts parts, struct result *result);
/* The rest of a result that has only its meta. On failure it has some of its rows. */
bool store_load_rows(struct result *result, enum result_parts parts);

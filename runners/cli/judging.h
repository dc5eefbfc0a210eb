/* The options that say how a comparison is judged, which `compare` and `boot` share. */
#pragma once

#include "results/analysis/pair.h"
#include "runners/cli/command.h"

extern struct judging {
    struct pair_options options;
    const char *accept;
    bool floor_given; /* set by judging_load() */
} judging;

/* Lines for a command's table. */
/* clang-format off */
#define JUDGING_OPTIONS \
    {"threshold", 0, OPTION_NUMBER, &judging.options.threshold_pct, "PCT", \
     .help = "the change that matters, in percent (default 5, or 25 beside an import)", .max = 1e6}, \
    {"floor", 0, OPTION_NUMBER, &judging.options.floor_ns, "NS", \
     .help = "a change of fewer nanoseconds never matters (default 2); not for instructions", \
     .max = 1e9}, \
    {"strict", 0, OPTION_FLAG, &judging.options.strict, \
     .help = "exit 3 in place of 0 when there is a caveat, such as rows that were not judged"}, \
    {"accept", 0, OPTION_TEXT, &judging.accept, "FILE", \
     .help = "a CSV file of known costs and steps that may pass"}
/* clang-format on */

/* Before judging_load(): whether any of them was given. */
bool judging_is_chosen(void);
/* Completes the options; the caller frees their accepted costs. False has set fail_message(). */
bool judging_load(void);

/* Reads KTAP, the kernel's format for test results, which `verify` prints. */
#pragma once

#include <stdint.h>

#define KTAP_BAIL_OUT "Bail out!"

/* Zeroed before the first line. Subtests, which are indented, count only when they fail. */
struct ktap_tally {
    uint64_t lines, planned, reported, failures;
    uint64_t passed; /* and not skipped */
};

enum ktap_line { KTAP_LINE_OTHER, KTAP_LINE_FAILURE, KTAP_LINE_BAIL_OUT };

/* Counts the line that starts at `line`. */
enum ktap_line ktap_count(struct ktap_tally *tally, const char *line);

/* The first failure in a stored verify.ktap, or that it is cut short; NULL when it passed. */
char *ktap_failure(const char *text, struct ktap_tally *tally);

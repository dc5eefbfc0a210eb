/* An experiment: two guests boot in pairs, until their comparison is settled. */
#pragma once

#include "results/analysis/comparison.h"
#include "runners/qemu/guest.h"

struct pairing_request {
    const struct guest *guests; /* by side */
    const char *folder;
    unsigned most_pairs;
    struct pair_options options;
    bool bisect; /* NEW is a candidate, which may well be broken */
    /* The exit status for a comparison; NULL means compare's. */
    enum exit_status (*status_of)(const struct comparison *comparison);
};

/* Zeroed at first. */
struct pairing_outcome {
    struct comparison comparison; /* of the pairs so far; the caller frees it */
    bool has_log;                 /* a boot failed, and left one */
    bool new_failed;              /* and NEW's guest was at fault */
};

/* Starts or continues it, and prints the verdict. False has set fail_message(). */
bool pairing_run(const struct pairing_request *request, struct pairing_outcome *outcome);

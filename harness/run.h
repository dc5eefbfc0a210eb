/* The harness as the commands see it. Functions that return false have set fail_message(). */
#ifndef HARNESS_RUN_H
#define HARNESS_RUN_H

#include "results/model.h"
#include "util/strings.h"

enum method { METHOD_ADAPTIVE, METHOD_FIXED };

/* Indexed by enum method, and ended by NULL. */
extern const char *const method_names[];

/* What to measure, in the user's words. An empty list means the default. */
struct run_request {
    struct strings cases, paths, conditions, workers, cpus, threads, events;
    int method;
    double seconds, batch_us; /* 0 leaves the choice to the harness */
    uint64_t iterations, repeats;
    uint64_t seed;
    bool latency;
};

/* Refuses a name that no machine has, for a request that is to run on another. */
bool run_request_check_names(const struct run_request *request);

/* Records the machine and each row's status, entry and resolution. Nothing is timed. */
bool harness_probe(const struct run_request *request, struct result *result);
/* The same, then counts and times. Fills the raw parts of `result`; summarize() does the rest. */
bool harness_run(const struct run_request *request, struct result *result);

void run_request_free(struct run_request *request);

#endif

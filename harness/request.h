/* What to measure, in the user's words. */
#pragma once

#include <stdint.h>

#include "util/strings.h"
#include "workloads/traits.h"

enum { LONGEST_RUN_S = 300 };

enum method { METHOD_ADAPTIVE, METHOD_FIXED, METHOD_EXACT };

/* Indexed by enum method, and ended by NULL. */
extern const char *const method_names[];

/* An empty list means the default. `g_auto(auto_request)` frees it. */
typedef struct run_request {
    struct strings suites, cases, plugins, paths, conditions, workers, cpus, threads, events;
    struct strings wrappers; /* each NAME=COMMAND */
    /* Optional: chooses the cases where `cases` is empty, in place of the method's usual ones. */
    bool (*wants)(const struct traits *traits);
    int method;
    double seconds, precision_pct, batch_us; /* 0 leaves the choice to the harness */
    uint64_t iterations, repeats;
    uint64_t seed;
    bool latency;
} auto_request;

/* The time that the user allowed by --time or --precision; 0 if the harness chooses it. */
double request_given_seconds(const struct run_request *request);
void request_free(struct run_request *request);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(auto_request, request_free)

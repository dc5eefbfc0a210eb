/* The harness as the commands see it. Functions that return false have set fail_message(). */
#pragma once

#include "harness/request.h"
#include "results/result.h"

/* Refuses a path, thread count or condition that no machine has. */
bool harness_check_names(const struct run_request *request);
/*
 * Refuses a glob that matches no case, for a request that is to run on another machine. `programs`
 * is as for listing_of_worker(). If one of the workers cannot be asked here, every glob passes.
 */
bool harness_check_cases(const struct run_request *request, const char *programs);

/* Records the machine and each row's status, entry and resolution. Nothing is timed. */
bool harness_probe(const struct run_request *request, struct result *result);
/* The same, then times and counts. Fills in the raw parts of `result`, and no summary. */
bool harness_run(const struct run_request *request, struct result *result);

/* The harness as the commands see it. Functions that return false have set fail_message(). */
#pragma once

#include "harness/request.h"
#include "results/result.h"

/* Records the machine alone, and starts no worker. */
bool harness_describe_host(struct result *result);
/* Records the machine and each row's status, entry and resolution. Nothing is timed. */
bool harness_probe(const struct run_request *request, struct result *result);
/* The same without pinning, and with a quick look at the time and the cost of the clocks. */
bool harness_examine(const struct run_request *request, struct result *result);
/* Probes, then times and counts. Fills in the raw parts of `result`, and no summary. */
bool harness_run(const struct run_request *request, struct result *result);

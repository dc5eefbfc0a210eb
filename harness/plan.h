/* Decides which rows a run has. */
#pragma once

#include "harness/session.h"

/* Refuses a path, thread count or condition that no machine has. */
bool plan_check_names(const struct run_request *request);
/*
 * Refuses a glob that matches no case, for a request that is to run on another machine. `programs`
 * is as for worker_list_by_name(). If one of the workers cannot be asked here, or the request
 * has plug-ins, every glob passes.
 */
bool plan_check_cases(const struct run_request *request, const char *programs);
/* False if such a request surely chooses no wanted case. */
bool plan_may_choose(const struct run_request *request, const char *programs,
                     bool (*is_wanted)(const struct traits *traits));

/* Multiplies what was asked for into groups and rows. */
bool plan_rows(struct session *session);

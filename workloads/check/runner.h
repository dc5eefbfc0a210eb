/* Runs a check of any family. */
#pragma once

#include "workloads/check/check.h"

/* Binds the subject's `call.of` and `call.path` in a child, and runs the check there. */
bool check_run(const struct check *check, const struct check_subject *subject, double seconds,
               struct check_outcome *outcome);
/* The other end of check_restart(). Gives an exit status. */
int check_run_restarted(const char *check_name, const char *case_name, const char *path_name);

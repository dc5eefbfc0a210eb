/* The checks themselves; checks.c says to which cases and paths each applies. */
#ifndef WORKLOADS_VERIFY_CHECKS_H
#define WORKLOADS_VERIFY_CHECKS_H

#include "workloads/verify/check.h"

typedef void check_function(const struct subject *subject);

check_function check_result, check_symbol_version;
check_function check_order, check_forwards, check_migration;
check_function check_resolution, check_timezone, check_stored_time;
check_function check_location;
check_function check_fill, check_fork, check_threads, check_flags, check_state, check_chacha20;
check_function check_pointers, check_clock_ids;
check_function check_timens_shift, check_timens_entry, check_seccomp, check_preload;

/* Skips the check unless the kernel itself can answer the call. */
void require_kernel_support(const struct call *call);

/* check_preload() starts the worker again as `verify PRELOADED_WORD CASE PATH`, to run this. */
#define PRELOADED_WORD "--preloaded"
int preloaded_main(const char *case_name, const char *path_name);

#endif

/* How often a service crosses each boundary, as --rate gives it. */
#pragma once

#include "util/strings.h"

enum rate { RATE_SYSCALLS, RATE_SWITCHES, RATE_FAULTS, RATE_VMEXITS, RATES };

/* "syscalls", "switches", "faults" and "vmexits", ended by NULL. */
extern const char *const rate_names[];

struct rates {
    double per_s[RATES]; /* NAN for one that was not given */
    double cpus;         /* that the service keeps busy, or NAN */
};

/*
 * A bare number of system calls, NAME=N,..., or a file with the output of `perf stat` ("-" for
 * standard input). False has set fail_message().
 */
bool rates_parse(const char *text, struct rates *rates);
/* Several such texts, of which a later one adds to the earlier or overrides them. */
bool rates_merge(const struct strings *texts, struct rates *rates);

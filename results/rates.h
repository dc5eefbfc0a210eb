/* How often a service crosses each boundary, as --rate gives it. */
#pragma once

#include <stdbool.h>

enum rate { RATE_SYSCALLS, RATE_SWITCHES, RATE_FAULTS, RATE_VMEXITS, RATES };

/* "syscalls", "switches", "faults" and "vmexits", ended by NULL. */
extern const char *const rate_names[];

struct rates {
    double per_s[RATES]; /* NAN for one that was not given */
};

/*
 * A bare number of system calls, NAME=N,..., or a file with the output of `perf stat` ("-" for
 * standard input). False has set fail_message().
 */
bool rates_parse(const char *text, struct rates *rates);

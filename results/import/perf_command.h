/* What a command line of perf bench says about the figure that it printed. */
#pragma once

#include <stdbool.h>

/* Zeroed means that it says nothing. */
struct perf_command {
    const char *suite, *benchmark; /* interned, or NULL */
    bool is_threaded, is_simple;
    bool is_on_one_cpu;     /* by taskset or numactl */
    bool has_other_options; /* which may change the work */
    double loops;           /* 0 for perf's default; NAN where it is no number */
};

/* `text` may be NULL. */
struct perf_command perf_command_parse(const char *text);

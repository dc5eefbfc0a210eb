/* Why events were not counted, and what to do about it. */
#pragma once

#include "harness/events.h"

/* What became of one event, over all rows. */
struct shortfall {
    int error;      /* from perf_event_open, or 0 */
    bool user_only; /* the kernel's share was not permitted, and is missed */
    bool idle;      /* at times it was not given a counter */
    bool has_moved; /* in any worker */
    bool dead;      /* it ran, but never moved, or stood still where it cannot be 0 */
};

/* What the causes depend on. */
struct shortfall_host {
    const char *paranoid; /* kernel.perf_event_paranoid, or "" */
    const char *denial;   /* by a seccomp filter, or NULL */
    bool has_pmu, is_guest;
};

struct shortfall_host shortfall_host_of(const struct result *machine);
/* One clause for each cause, with its events; "" if all were counted. One shortfall per event. */
char *shortfall_explain(const struct events *events, const struct shortfall *shortfalls,
                        const struct shortfall_host *host);

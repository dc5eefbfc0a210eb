/* The kernel's own reading of the clock that a call reads, against which the call is judged. */
#pragma once

#include "workloads/check/invoke.h"
#include "workloads/clocks/calls.h"

struct clock_reference {
    struct call lower, upper; /* system calls that bound a reading from below and from above */
    int64_t unit_ns;          /* the call truncates to this */
    int64_t slack_ns;

    bool can_step;
    struct call wall, steady;
    int64_t least_offset_ns; /* of `wall` from `steady`, when last seen */
    unsigned steps;
};

/* A clock or its resolution, in ns. An error or a value that is not normalised fails the check. */
int64_t clocks_read_ns(const struct call *call);

/* clock_gettime's clock, and REALTIME for gettimeofday and time. */
long clocks_id_of(const struct call *call);

struct clock_reference reference_for(const struct call *call);
/* Whether a reading lies between those of `lower` and `upper`. */
bool reference_brackets(const struct clock_reference *reference, int64_t before, int64_t value,
                        int64_t after);
/* Whether somebody set the clock back since this was last asked, which excuses one disorder. */
bool reference_was_stepped(struct clock_reference *reference);

/* printf("%" TIME_FORMAT, TIME_PARTS(ns)) */
#define TIME_FORMAT "lld.%09lld"
#define TIME_PARTS(ns) (long long)((ns) / CLOCKS_NS_PER_S), (long long)((ns) % CLOCKS_NS_PER_S)

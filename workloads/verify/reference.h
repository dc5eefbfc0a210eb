/* The kernel's own reading of the clock that a call reads, against which the call is judged. */
#ifndef WORKLOADS_VERIFY_REFERENCE_H
#define WORKLOADS_VERIFY_REFERENCE_H

#include "workloads/verify/invoke.h"

struct reference {
    struct call lower, upper; /* system calls that bound a reading from below and from above */
    int64_t unit_ns;          /* the call truncates to this */
    int64_t slack_ns;

    bool can_step;
    struct call wall, steady;
    int64_t least_offset_ns; /* of `wall` from `steady`, when last seen */
    unsigned steps;
};

/* clock_gettime's clock, and REALTIME for gettimeofday and time. */
long clock_of(const struct call *call);
bool is_cpu_time(const struct call *call);

struct reference reference_for(const struct call *call);
/* Whether a reading lies between those of `lower` and `upper`. */
bool lies_between(const struct reference *reference, int64_t before, int64_t value, int64_t after);
/* Whether somebody set the clock back since this was last asked, which excuses one disorder. */
bool was_stepped(struct reference *reference);

/* printf("%" TIME_FORMAT, TIME_PARTS(ns)) */
#define TIME_FORMAT "lld.%09lld"
#define TIME_PARTS(ns) (long long)((ns) / NS_PER_SECOND), (long long)((ns) % NS_PER_SECOND)

#endif

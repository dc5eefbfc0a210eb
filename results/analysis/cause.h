/*
 * Why a call is not fast. What was observed alone decides whether it is slow. Architectures and
 * versions decide only whether a slow call is a fault, or all that this kernel and libc have ever
 * offered.
 */
#pragma once

#include "results/analysis/host.h"

/* The gravest first. */
enum cause {
    CAUSE_WRONG_TIME,
    CAUSE_NO_VDSO,
    CAUSE_SYMBOL_MISSING,
    CAUSE_CLOCKSOURCE,
    CAUSE_VDSO_FALLBACK,
    CAUSE_LIBC_BYPASS,
    CAUSE_CALL_FAILS,
    CAUSE_SLOW_READ,
    CAUSE_UNOBSERVED,
    CAUSE_DENIED,
    CAUSE_INTERPOSER,
    CAUSE_TIME_NAMESPACE,
    CAUSE_STAND_IN,
    CAUSE_NEWER_SYMBOL,
    CAUSE_LIMITED_VDSO,
    CAUSE_LIMITED_LIBC,
    CAUSE_LIBC_GETRANDOM,
    CAUSE_BY_DESIGN,
    CAUSE_ABSENT,
    CAUSE_NONE,
    CAUSE_COUNT
};

enum cause cause_of(const struct host *host, const struct host_call *call);
/* The path by which the call tells a wrong time, or is very slow in user space; else NULL. */
const struct row *cause_wrong_row(const struct host *host, const struct host_call *call);
const struct row *cause_slow_row(const struct host_call *call);
/* Whether a seccomp filter refuses the call's system call, or kills for it. */
bool cause_is_denied(const struct host *host, const struct host_call *call);

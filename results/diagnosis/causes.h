/* Why a call is not fast: classify.c finds the cause, and causes.c has the words for it. */
#ifndef RESULTS_DIAGNOSIS_CAUSES_H
#define RESULTS_DIAGNOSIS_CAUSES_H

#include "results/diagnosis/diagnosis.h"

/* The gravest first. */
enum cause {
    CAUSE_NO_VDSO,
    CAUSE_SYMBOL_MISSING,
    CAUSE_CLOCKSOURCE,
    CAUSE_VDSO_FALLBACK,
    CAUSE_LIBC_BYPASS,
    CAUSE_CALL_FAILS,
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

struct cause_spec {
    const char *id; /* NULL: not worth a finding */
    enum call_state state;
    enum severity severity;
    /* Words that are the same on every host, or a function that writes them. */
    const char *summary, *remedy;
    void (*describe)(const struct host *host, struct host_finding *finding);
};

extern const struct cause_spec causes[CAUSE_COUNT];

enum cause classify_call(const struct diagnosis *diagnosis, const struct call_diagnosis *call);
/* Whether a seccomp filter refuses the call's system call, or kills for it. */
bool is_denied(const struct host *host, const struct call_diagnosis *call);
bool is_x86(const struct host *host);

#endif

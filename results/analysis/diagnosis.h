/* Whether a host is on the fast path: a pure function of one worker's probed rows and the meta. */
#pragma once

#include "results/analysis/cause.h"
#include "util/strings.h"

/* What was seen of a call. */
enum call_state {
    CALL_FAST,
    CALL_NO_VDSO,
    CALL_SYMBOL_MISSING,
    CALL_FALLS_BACK,
    CALL_UNUSED_BY_LIBC,
    CALL_BY_DESIGN,
    CALL_UNAVAILABLE,
    CALL_FAILS,
    CALL_UNKNOWN,
    CALL_WRONG_TIME,
    CALL_SLOW,
};

/* Whether that is to be expected on this host. Only a fault takes the host off the fast path. */
enum severity { SEVERITY_NONE, SEVERITY_ADVICE, SEVERITY_WARNING, SEVERITY_FAULT };
enum host_verdict { HOST_FAST, HOST_SLOW, HOST_UNKNOWN };

/* The words of the JSON and the metrics, indexed by the enums above. */
extern const char *const call_state_names[];
extern const char *const severity_names[];
extern const char *const host_verdict_names[];

/* What a cause means. */
struct assessment {
    const char *id; /* NULL: not worth a finding */
    enum call_state state;
    enum severity severity;
};

/* One cause, with all the calls that it affects. */
struct finding {
    enum cause cause;
    struct assessment is;
    struct strings cases;
};

struct diagnosis {
    enum host_verdict verdict;
    struct host host;
    struct assessment *of_calls; /* one for each of the host's */
    struct finding *findings;    /* the gravest first */
    size_t finding_count;
};

/* The result must outlive the diagnosis. */
struct diagnosis diagnosis_of(const struct result *result);
void diagnosis_free(struct diagnosis *diagnosis);

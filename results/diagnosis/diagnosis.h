/* Whether a host is on the fast path: a pure function of one worker's probed rows and the meta. */
#ifndef RESULTS_DIAGNOSIS_DIAGNOSIS_H
#define RESULTS_DIAGNOSIS_DIAGNOSIS_H

#include "results/model.h"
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
};

/* Whether that is to be expected on this host. Only a fault takes the host off the fast path. */
enum severity { SEVERITY_NONE, SEVERITY_ADVICE, SEVERITY_WARNING, SEVERITY_FAULT };

enum host_verdict { HOST_FAST, HOST_SLOW, HOST_UNKNOWN };

/* The words of the JSON and the metrics, indexed by the enums above. */
extern const char *const call_state_names[];
extern const char *const severity_names[];
extern const char *const host_verdict_names[];

/* Borrowed from the result; "" where unknown. */
struct host {
    const char *worker, *arch, *kernel, *boot_options;
    const char *libc, *linkage, *interposer;
    const char *clocksource, *clocksources;
    const char *time_namespace;
    bool has_vdso, has_seccomp, is_32_bit;
};

struct call_diagnosis {
    const char *case_name;
    const struct row *libc, *vdso, *syscall; /* NULL where the case has no such path */
    enum call_state state;
    enum severity severity;
    const char *finding; /* its id, or NULL */
};

/* One cause, with all the calls that it affects. */
struct host_finding {
    const char *id;
    enum severity severity;
    char *summary, *remedy;
    struct strings cases;
};

struct diagnosis {
    enum host_verdict verdict;
    struct host host;
    struct call_diagnosis *calls;
    size_t call_count;
    struct host_finding *findings; /* the gravest first */
    size_t finding_count;
};

/* The result must outlive the diagnosis. */
struct diagnosis diagnose(const struct result *result);
void diagnosis_free(struct diagnosis *diagnosis);

#endif

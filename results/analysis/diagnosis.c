#include "results/analysis/diagnosis.h"

#include "results/meta.h"
#include "util/memory.h"

const char *const call_state_names[] = {
    "fast",        "no-vdso", "symbol-missing", "falls-back", "unused-by-libc", "by-design",
    "unavailable", "fails",   "unknown",        "wrong-time", "slow",           NULL};
const char *const severity_names[] = {"none", "advice", "warning", "fault", NULL};
const char *const host_verdict_names[] = {"fast", "slow", "unknown", NULL};

static const struct assessment assessments[CAUSE_COUNT] = {
    [CAUSE_WRONG_TIME] = {"wrong-time", CALL_WRONG_TIME, SEVERITY_FAULT},
    [CAUSE_NO_VDSO] = {"no-vdso", CALL_NO_VDSO, SEVERITY_FAULT},
    [CAUSE_SYMBOL_MISSING] = {"symbol-missing", CALL_SYMBOL_MISSING, SEVERITY_FAULT},
    [CAUSE_CLOCKSOURCE] = {"clocksource", CALL_FALLS_BACK, SEVERITY_FAULT},
    [CAUSE_VDSO_FALLBACK] = {"vdso-fallback", CALL_FALLS_BACK, SEVERITY_FAULT},
    [CAUSE_LIBC_BYPASS] = {"libc-bypass", CALL_UNUSED_BY_LIBC, SEVERITY_FAULT},
    [CAUSE_CALL_FAILS] = {"call-fails", CALL_FAILS, SEVERITY_FAULT},
    [CAUSE_SLOW_READ] = {"slow-read", CALL_SLOW, SEVERITY_FAULT},
    [CAUSE_UNOBSERVED] = {"unobserved", CALL_UNKNOWN, SEVERITY_WARNING},
    [CAUSE_DENIED] = {"seccomp", CALL_FAILS, SEVERITY_WARNING},
    [CAUSE_INTERPOSER] = {"interposer", .severity = SEVERITY_WARNING},
    [CAUSE_TIME_NAMESPACE] = {"time-namespace", .severity = SEVERITY_WARNING},
    [CAUSE_STAND_IN] = {"stand-in-worker", .severity = SEVERITY_WARNING},
    [CAUSE_NEWER_SYMBOL] = {"newer-symbol", CALL_SYMBOL_MISSING, SEVERITY_ADVICE},
    [CAUSE_LIMITED_VDSO] = {"limited-vdso", CALL_FALLS_BACK, SEVERITY_ADVICE},
    [CAUSE_LIMITED_LIBC] = {"limited-libc", CALL_UNUSED_BY_LIBC, SEVERITY_ADVICE},
    [CAUSE_LIBC_GETRANDOM] = {"libc-getrandom", CALL_UNUSED_BY_LIBC, SEVERITY_ADVICE},
    [CAUSE_BY_DESIGN] = {.state = CALL_BY_DESIGN},
    [CAUSE_ABSENT] = {.state = CALL_UNAVAILABLE},
    [CAUSE_NONE] = {.state = CALL_FAST},
};

static enum host_verdict judge(const struct assessment *calls, size_t count)
{
    bool any_fast = false, any_unknown = false;
    for (size_t i = 0; i < count; i++) {
        if (calls[i].severity == SEVERITY_FAULT)
            return HOST_SLOW;
        any_fast |= calls[i].state == CALL_FAST;
        any_unknown |= calls[i].state == CALL_UNKNOWN;
    }
    return any_fast && !any_unknown ? HOST_FAST : HOST_UNKNOWN;
}

struct diagnosis diagnosis_of(const struct result *result)
{
    struct diagnosis diagnosis = {.host = host_of_result(result)};
    const struct host *host = &diagnosis.host;
    struct strings affected[CAUSE_COUNT] = {0};
    diagnosis.of_calls = g_new(struct assessment, host->call_count);
    for (size_t i = 0; i < host->call_count; i++) {
        const struct host_call *call = &host->calls[i];
        const enum cause cause = cause_of(host, call);
        diagnosis.of_calls[i] = assessments[cause];
        if (assessments[cause].id)
            strings_add(&affected[cause], call->case_name);
        if (cause != CAUSE_DENIED && cause_is_denied(host, call))
            strings_add(&affected[CAUSE_DENIED], call->case_name);
    }
    const bool holds[CAUSE_COUNT] = {[CAUSE_INTERPOSER] = *host->interposer,
                                     [CAUSE_TIME_NAMESPACE] = *host->time_namespace,
                                     [CAUSE_STAND_IN] = *meta_get(result, "worker.note")};
    for (enum cause cause = 0; cause < CAUSE_COUNT; cause++)
        if (affected[cause].count || holds[cause])
            *APPEND(diagnosis.findings, diagnosis.finding_count) =
                (struct finding){cause, assessments[cause], affected[cause]};
    diagnosis.verdict = judge(diagnosis.of_calls, host->call_count);
    return diagnosis;
}

void diagnosis_free(struct diagnosis *diagnosis)
{
    for (size_t i = 0; i < diagnosis->finding_count; i++)
        strings_free(&diagnosis->findings[i].cases);
    g_free(diagnosis->findings);
    g_free(diagnosis->of_calls);
    g_free(diagnosis->host.calls);
}

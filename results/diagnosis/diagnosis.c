#include "results/diagnosis/diagnosis.h"

#include <stdlib.h>

#include "results/diagnosis/causes.h"
#include "results/meta.h"
#include "util/memory.h"

const char *const call_state_names[] = {
    "fast",      "no-vdso",     "symbol-missing", "falls-back", "unused-by-libc",
    "by-design", "unavailable", "fails",          "unknown",    NULL};
const char *const severity_names[] = {"none", "advice", "warning", "fault", NULL};
const char *const host_verdict_names[] = {"fast", "slow", "unknown", NULL};

static const char *worker_meta(const struct result *result, const char *worker, const char *name)
{
    char *key = g_strdup_printf("worker.%s.%s", worker, name);
    const char *value = meta_get(result, key);
    free(key);
    return value;
}

static struct host read_host(const struct result *result)
{
    const char *worker = result->row_count ? result->rows[0].key.on[AXIS_WORKER] : "native";
    return (struct host){
        .worker = worker,
        .arch = meta_get(result, "arch"),
        .kernel = meta_get(result, "kernel.release"),
        .boot_options = meta_get(result, "kernel.options"),
        .libc = worker_meta(result, worker, "libc"),
        .linkage = worker_meta(result, worker, "linkage"),
        .interposer = worker_meta(result, worker, "interposer"),
        .clocksource = meta_get(result, "clocksource.before"),
        .clocksources = meta_get(result, "clocksource.available"),
        .time_namespace = meta_get(result, "process.timens"),
        .has_vdso = !g_str_equal(worker_meta(result, worker, "vdso"), "no"),
        .has_seccomp = g_str_equal(meta_get(result, "process.seccomp"), "filter"),
        .is_32_bit = g_str_equal(worker_meta(result, worker, "bits"), "32"),
    };
}

static struct call_diagnosis *call_named(struct diagnosis *diagnosis, const char *case_name)
{
    for (size_t i = 0; i < diagnosis->call_count; i++)
        if (g_str_equal(diagnosis->calls[i].case_name, case_name))
            return &diagnosis->calls[i];
    struct call_diagnosis *call = APPEND(diagnosis->calls, diagnosis->call_count);
    call->case_name = case_name;
    return call;
}

static void gather_calls(struct diagnosis *diagnosis, const struct result *result)
{
    for (const struct row *row = result->rows; row < result->rows + result->row_count; row++) {
        struct call_diagnosis *call = call_named(diagnosis, row->key.on[AXIS_CASE]);
        if (g_str_equal(row->key.on[AXIS_PATH], "libc"))
            call->libc = row;
        else if (g_str_equal(row->key.on[AXIS_PATH], "vdso"))
            call->vdso = row;
        else if (g_str_equal(row->key.on[AXIS_PATH], "syscall"))
            call->syscall = row;
    }
}

/* Takes over `cases`. */
static void add_finding(struct diagnosis *diagnosis, const struct cause_spec *spec,
                        struct strings cases)
{
    struct host_finding *finding = APPEND(diagnosis->findings, diagnosis->finding_count);
    *finding = (struct host_finding){spec->id, spec->severity, .cases = cases};
    if (spec->describe) {
        spec->describe(&diagnosis->host, finding);
    } else {
        finding->summary = g_strdup(spec->summary);
        finding->remedy = g_strdup(spec->remedy);
    }
}

static enum host_verdict judge(const struct diagnosis *diagnosis)
{
    bool any_fast = false, any_unknown = false;
    for (size_t i = 0; i < diagnosis->call_count; i++) {
        if (diagnosis->calls[i].severity == SEVERITY_FAULT)
            return HOST_SLOW;
        any_fast |= diagnosis->calls[i].state == CALL_FAST;
        any_unknown |= diagnosis->calls[i].state == CALL_UNKNOWN;
    }
    return any_fast && !any_unknown ? HOST_FAST : HOST_UNKNOWN;
}

struct diagnosis diagnose(const struct result *result)
{
    struct diagnosis diagnosis = {.host = read_host(result)};
    struct strings affected[CAUSE_COUNT] = {0};
    gather_calls(&diagnosis, result);
    for (size_t i = 0; i < diagnosis.call_count; i++) {
        struct call_diagnosis *call = &diagnosis.calls[i];
        const enum cause cause = classify_call(&diagnosis, call);
        call->state = causes[cause].state;
        call->severity = causes[cause].severity;
        call->finding = causes[cause].id;
        if (call->finding)
            strings_add(&affected[cause], call->case_name);
        if (cause != CAUSE_DENIED && is_denied(&diagnosis.host, call))
            strings_add(&affected[CAUSE_DENIED], call->case_name);
    }
    const bool holds[CAUSE_COUNT] = {[CAUSE_INTERPOSER] = *diagnosis.host.interposer,
                                     [CAUSE_TIME_NAMESPACE] = *diagnosis.host.time_namespace,
                                     [CAUSE_STAND_IN] = *meta_get(result, "worker.note")};
    for (int cause = 0; cause < CAUSE_COUNT; cause++)
        if (affected[cause].count || holds[cause])
            add_finding(&diagnosis, &causes[cause], affected[cause]);
    diagnosis.verdict = judge(&diagnosis);
    return diagnosis;
}

void diagnosis_free(struct diagnosis *diagnosis)
{
    for (size_t i = 0; i < diagnosis->finding_count; i++) {
        free(diagnosis->findings[i].summary);
        free(diagnosis->findings[i].remedy);
        strings_free(&diagnosis->findings[i].cases);
    }
    free(diagnosis->findings);
    free(diagnosis->calls);
    *diagnosis = (struct diagnosis){0};
}

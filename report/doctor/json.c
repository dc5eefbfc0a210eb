#include <jansson.h>
#include <stdlib.h>

#include "report/doctor/doctor.h"
#include "util/memory.h"
#include "util/text.h"

enum { DOCTOR_FORMAT = 1 };

/* null where unknown. JSON cannot hold a name that is not UTF-8, so that is spelled out. */
static json_t *text(const char *value)
{
    if (!value || !*value)
        return json_null();
    char *valid = text_printable(value);
    json_t *string = json_string(valid);
    free(valid);
    return memory_require(string);
}

static void append(json_t *array, json_t *item)
{
    memory_require(json_array_append_new(array, item) == 0 ? array : NULL);
}

static json_t *texts(const struct strings *list)
{
    json_t *array = memory_require(json_array());
    for (size_t i = 0; i < list->count; i++)
        append(array, text(list->items[i]));
    return array;
}

static json_t *host_json(const struct host *host)
{
    struct strings clocksources = {0};
    strings_split(&clocksources, host->clocksources, " ");
    json_t *object = json_pack(
        "{so so so so so so so sb sb so so}", "worker", text(host->worker), "arch",
        text(host->arch), "kernel", text(host->kernel), "libc", text(host->libc), "linkage",
        text(host->linkage), "clocksource", text(host->clocksource), "clocksources",
        texts(&clocksources), "vdso", host->has_vdso, "seccomp", host->has_seccomp, "interposer",
        text(host->interposer), "time_namespace", text(host->time_namespace));
    strings_free(&clocksources);
    return object;
}

static json_t *path_json(const struct row *row)
{
    if (!row)
        return json_null();
    return json_pack("{ss ss so}", "status", status_names[row->status], "entry",
                     entry_names[row->entry], "reason", text(row->reason));
}

static json_t *call_json(const struct call_diagnosis *call)
{
    return json_pack("{so ss ss so so so so}", "case", text(call->case_name), "state",
                     call_state_names[call->state], "severity", severity_names[call->severity],
                     "finding", text(call->finding), "libc", path_json(call->libc), "vdso",
                     path_json(call->vdso), "syscall", path_json(call->syscall));
}

static json_t *finding_json(const struct host_finding *finding)
{
    return json_pack("{ss ss so so so}", "id", finding->id, "severity",
                     severity_names[finding->severity], "summary", text(finding->summary), "remedy",
                     text(finding->remedy), "cases", texts(&finding->cases));
}

void doctor_print_json(FILE *out, const struct diagnosis *diagnosis)
{
    json_t *findings = memory_require(json_array()), *calls = memory_require(json_array());
    for (size_t i = 0; i < diagnosis->finding_count; i++)
        append(findings, finding_json(&diagnosis->findings[i]));
    for (size_t i = 0; i < diagnosis->call_count; i++)
        append(calls, call_json(&diagnosis->calls[i]));
    json_t *root = memory_require(json_pack("{si ss so so so}", "format", DOCTOR_FORMAT, "verdict",
                                            host_verdict_names[diagnosis->verdict], "host",
                                            host_json(&diagnosis->host), "findings", findings,
                                            "calls", calls));
    char *document = memory_require(json_dumps(root, JSON_INDENT(2)));
    fprintf(out, "%s\n", document);
    free(document);
    json_decref(root);
}

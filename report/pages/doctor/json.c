#include "report/pages/doctor/json.h"

#include "report/pages/doctor/advice.h"
#include "report/render/record.h"

enum { DOCTOR_FORMAT = 1 };

static void put_texts(json_t *array, const struct strings *list)
{
    for (size_t i = 0; i < list->count; i++)
        record_append_text(array, list->items[i]);
}

static void put_host(struct record record, const struct host *host)
{
    g_auto(auto_strings) clocksources = {0};
    strings_split(&clocksources, host->clocksources, " ");
    record_text(&record, "worker", host->worker);
    record_text(&record, "arch", host->arch);
    record_text(&record, "kernel", host->kernel);
    record_text(&record, "libc", host->libc);
    record_text(&record, "linkage", host->linkage);
    record_text(&record, "clocksource", host->clocksource);
    put_texts(record_add_array(&record, "clocksources"), &clocksources);
    record_flag(&record, "vdso", host->has_vdso);
    record_flag(&record, "seccomp", host->has_seccomp);
    record_text(&record, "interposer", host->interposer);
    record_text(&record, "time_namespace", host->time_namespace);
    record_text(&record, "sandbox", host->sandbox);
}

static void put_path(struct record *call, const char *path, const struct row *row)
{
    if (!row)
        return record_text(call, path, NULL);
    struct record record = record_add_object(call, path);
    record_text(&record, "status", status_names[row->status]);
    record_text(&record, "entry", entry_names[row->entry]);
    record_text(&record, "reason", row->reason);
}

static void put_call(struct record record, const struct host_call *call,
                     const struct assessment *is)
{
    record_text(&record, "case", call->case_name);
    record_text(&record, "state", call_state_names[is->state]);
    record_text(&record, "severity", severity_names[is->severity]);
    record_text(&record, "finding", is->id);
    put_path(&record, "libc", call->libc);
    put_path(&record, "vdso", call->vdso);
    put_path(&record, "syscall", call->syscall);
}

static void put_finding(struct record record, const struct host *host,
                        const struct finding *finding)
{
    const struct advice advice = advice_for(host, finding->cause);
    record_text(&record, "id", finding->is.id);
    record_text(&record, "severity", severity_names[finding->is.severity]);
    record_text(&record, "summary", advice.summary);
    record_text(&record, "remedy", advice.remedy);
    put_texts(record_add_array(&record, "cases"), &finding->cases);
}

void doctor_print_json(FILE *out, const struct diagnosis *diagnosis)
{
    const struct host *host = &diagnosis->host;
    struct record root = record_object();
    record_figure(&root, "format", DOCTOR_FORMAT);
    record_text(&root, "verdict", host_verdict_names[diagnosis->verdict]);
    put_host(record_add_object(&root, "host"), host);
    json_t *findings = record_add_array(&root, "findings"),
           *calls = record_add_array(&root, "calls");
    for (size_t i = 0; i < diagnosis->finding_count; i++)
        put_finding(record_append_object(findings), host, &diagnosis->findings[i]);
    for (size_t i = 0; i < host->call_count; i++)
        put_call(record_append_object(calls), &host->calls[i], &diagnosis->of_calls[i]);
    record_print(out, &root, JSON_INDENT(2));
    fputc('\n', out);
}

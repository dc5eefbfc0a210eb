#include "report/pages/doctor/prometheus.h"

#include "util/text.h"

struct label {
    const char *name, *value;
};

#define LABELS(...) ((const struct label[]){__VA_ARGS__, {0}})

struct gauge {
    FILE *out;
    const char *name, *worker;
};

static struct gauge start_gauge(FILE *out, const struct diagnosis *diagnosis, const char *name,
                                const char *help)
{
    fprintf(out, "# HELP vdsobench_%s %s\n# TYPE vdsobench_%s gauge\n", name, help, name);
    return (struct gauge){out, name, diagnosis->host.worker};
}

static void print_label(FILE *out, char separator, struct label label)
{
    g_autofree char *value = text_printable(label.value);
    fprintf(out, "%c%s=\"", separator, label.name);
    for (const char *at = value; *at; at++)
        fprintf(out, "%s%c", *at == '"' || *at == '\\' ? "\\" : "", *at);
    fputc('"', out);
}

/* Every series names its worker, so that the files of several can lie side by side. */
static void print_sample(const struct gauge *gauge, const struct label *labels, size_t value)
{
    fprintf(gauge->out, "vdsobench_%s", gauge->name);
    print_label(gauge->out, '{', (struct label){"worker", gauge->worker});
    for (; labels->name; labels++)
        print_label(gauge->out, ',', *labels);
    fprintf(gauge->out, "} %zu\n", value);
}

static void print_host(FILE *out, const struct diagnosis *diagnosis)
{
    const struct host *host = &diagnosis->host;
    struct gauge gauge = start_gauge(out, diagnosis, "fast_path",
                                     "1 on the fast path, 0 off it; absent when unknown.");
    if (diagnosis->verdict != HOST_UNKNOWN)
        print_sample(&gauge, &(struct label){0}, diagnosis->verdict == HOST_FAST);
    gauge = start_gauge(out, diagnosis, "host_info", "What was diagnosed.");
    print_sample(&gauge,
                 LABELS({"arch", host->arch}, {"kernel", host->kernel}, {"libc", host->libc},
                        {"linkage", host->linkage}, {"clocksource", host->clocksource}),
                 1);
}

static void print_findings(FILE *out, const struct diagnosis *diagnosis)
{
    size_t counts[SEVERITY_FAULT + 1] = {0};
    struct gauge gauge =
        start_gauge(out, diagnosis, "finding_info", "One series for each finding.");
    for (size_t i = 0; i < diagnosis->finding_count; i++) {
        const struct finding *finding = &diagnosis->findings[i];
        counts[finding->is.severity]++;
        print_sample(
            &gauge,
            LABELS({"id", finding->is.id}, {"severity", severity_names[finding->is.severity]}), 1);
    }
    gauge = start_gauge(out, diagnosis, "findings", "How many findings have this severity.");
    for (int severity = SEVERITY_ADVICE; severity <= SEVERITY_FAULT; severity++)
        print_sample(&gauge, LABELS({"severity", severity_names[severity]}), counts[severity]);
}

static void print_entry(const struct gauge *gauge, const struct row *row)
{
    if (row && row->status == STATUS_OK && row->entry != ENTRY_UNKNOWN)
        print_sample(gauge,
                     LABELS({"case", row->key.on[AXIS_CASE]}, {"path", row->key.on[AXIS_PATH]}),
                     row->entry == ENTRY_KERNEL);
}

void doctor_print_prometheus(FILE *out, const struct diagnosis *diagnosis)
{
    const struct host_call *const calls = diagnosis->host.calls;
    print_host(out, diagnosis);
    print_findings(out, diagnosis);
    struct gauge gauge = start_gauge(out, diagnosis, "call_state", "The diagnosis of each call.");
    for (size_t i = 0; i < diagnosis->host.call_count; i++)
        print_sample(&gauge,
                     LABELS({"case", calls[i].case_name},
                            {"state", call_state_names[diagnosis->of_calls[i].state]}),
                     1);
    gauge = start_gauge(out, diagnosis, "call_enters_kernel",
                        "Whether the call was seen to make a system call.");
    for (size_t i = 0; i < diagnosis->host.call_count; i++) {
        print_entry(&gauge, calls[i].libc);
        print_entry(&gauge, calls[i].vdso);
    }
}

#include <stdlib.h>

#include "report/doctor/doctor.h"
#include "report/document.h"
#include "report/render/text.h"
#include "util/text.h"

static const char *const state_words[] = {
    [CALL_FAST] = "fast",
    [CALL_NO_VDSO] = "no vDSO",
    [CALL_SYMBOL_MISSING] = "symbol missing",
    [CALL_FALLS_BACK] = "the vDSO falls back",
    [CALL_UNUSED_BY_LIBC] = "libc does not use the vDSO",
    [CALL_BY_DESIGN] = "system call by design",
    [CALL_UNAVAILABLE] = "unavailable",
    [CALL_FAILS] = "fails",
    [CALL_UNKNOWN] = "not observed",
};

static const char *const severity_words[] = {"", "Advice", "Warning", "FAULT"};
static const enum mark severity_marks[] = {MARK_FAINT, MARK_NONE, MARK_NOTICE, MARK_BAD};

static const char *or_unknown(const char *text)
{
    return *text ? text : "unknown";
}

static void add_entry(struct table *table, const struct row *row)
{
    table_cell(table, "%s", row && row->status == STATUS_OK ? entry_names[row->entry] : "-");
}

/* The system call has the last word on what is absent, and the path that broke on what fails. */
static const char *reason_of(const struct call_diagnosis *call)
{
    const struct row *const rows[] = {call->state == CALL_FAILS ? NULL : call->syscall, call->libc,
                                      call->vdso};
    for (size_t i = 0; i < G_N_ELEMENTS(rows); i++)
        if (rows[i] && *rows[i]->reason)
            return rows[i]->reason;
    return state_words[call->state];
}

static void add_call(struct table *table, const struct call_diagnosis *call)
{
    const bool has_reason = call->state == CALL_FAILS || call->state == CALL_UNAVAILABLE;
    char *words = g_strdup(has_reason ? reason_of(call) : state_words[call->state]);
    if (call->severity != SEVERITY_NONE)
        text_append(&words, " (%s)", severity_names[call->severity]);
    table_cell(table, "%s", call->case_name);
    add_entry(table, call->libc);
    add_entry(table, call->vdso);
    table_cell(table, "%s", words)->mark =
        call->state == CALL_FAST ? MARK_GOOD : severity_marks[call->severity];
    free(words);
}

static void add_finding(struct document *doc, const struct host_finding *finding)
{
    enum { MOST_NAMED = 8 };
    document_paragraph(doc, "%s: %s", severity_words[finding->severity], finding->summary)->mark =
        severity_marks[finding->severity];
    struct strings named = finding->cases;
    named.count = named.count > MOST_NAMED ? MOST_NAMED - 1 : named.count;
    char *cases = strings_join(&named, ", ");
    if (named.count < finding->cases.count)
        text_append(&cases, " and %zu more", finding->cases.count - named.count);
    if (named.count)
        document_item(doc, "Calls: %s", cases);
    document_item(doc, "Remedy: %s", finding->remedy);
    free(cases);
}

static void add_verdict(struct document *doc, const struct diagnosis *diagnosis)
{
    size_t faults = 0;
    for (size_t i = 0; i < diagnosis->call_count; i++)
        faults += diagnosis->calls[i].severity == SEVERITY_FAULT;
    if (diagnosis->verdict == HOST_FAST)
        document_paragraph(doc, "This host is on the fast path.")->mark = MARK_GOOD;
    else if (diagnosis->verdict == HOST_UNKNOWN)
        document_paragraph(doc, "Whether this host is on the fast path is unknown.")->mark =
            MARK_NOTICE;
    else
        document_paragraph(doc,
                           "This host is NOT on the fast path: a fault affects %zu of %zu calls.",
                           faults, diagnosis->call_count)
            ->mark = MARK_BAD;
}

void doctor_print_text(FILE *out, const struct diagnosis *diagnosis)
{
    static const char *const titles[] = {"case", "libc", "vdso", "diagnosis"};
    const struct host *host = &diagnosis->host;
    struct document doc = {0};
    document_paragraph(&doc, "Linux %s on %s, %s (%s%s), clocksource %s", or_unknown(host->kernel),
                       or_unknown(host->arch), or_unknown(host->libc), or_unknown(host->linkage),
                       host->is_32_bit ? ", 32-bit" : "", or_unknown(host->clocksource));
    struct table *table = document_table(&doc);
    for (size_t i = 0; i < G_N_ELEMENTS(titles); i++)
        table_column(table, ALIGN_LEFT, "%s", titles[i]);
    for (size_t i = 0; i < diagnosis->call_count; i++)
        add_call(table, &diagnosis->calls[i]);
    for (size_t i = 0; i < diagnosis->finding_count; i++)
        add_finding(&doc, &diagnosis->findings[i]);
    add_verdict(&doc, diagnosis);
    render_text(out, &doc);
    document_free(&doc);
}

#include "report/pages/doctor/text.h"

#include "report/names.h"
#include "report/pages/doctor/advice.h"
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
    [CALL_WRONG_TIME] = "tells a wrong time",
    [CALL_SLOW] = "very slow",
};

static const char *const severity_words[] = {"", "Advice", "Warning", "FAULT"};
static const enum mark severity_marks[] = {MARK_FAINT, MARK_NONE, MARK_NOTICE, MARK_BAD};

static const char *or_unknown(const char *text)
{
    return names_or(text, "unknown");
}

static void add_entry(struct table *table, const struct row *row)
{
    table_cell(table, "%s", row && row->status == STATUS_OK ? entry_names[row->entry] : "-");
}

/* For an absent call, the system call's reason; for a failing one, that of the path that broke. */
static const char *state_in_words(const struct host_call *call, enum call_state state)
{
    const struct row *const rows[] = {state == CALL_FAILS ? NULL : call->syscall, call->libc,
                                      call->vdso};
    for (size_t i = 0; (state == CALL_FAILS || state == CALL_UNAVAILABLE) && i < G_N_ELEMENTS(rows);
         i++)
        if (rows[i] && *rows[i]->reason)
            return rows[i]->reason;
    return state_words[state];
}

static void add_call(struct table *table, const struct host_call *call, const struct assessment *is)
{
    const char *severity =
        is->severity == SEVERITY_NONE ? "" : text_of(" (%s)", severity_names[is->severity]);
    table_cell(table, "%s", call->case_name);
    add_entry(table, call->libc);
    add_entry(table, call->vdso);
    table_cell(table, "%s%s", state_in_words(call, is->state), severity)->mark =
        is->state == CALL_FAST ? MARK_GOOD : severity_marks[is->severity];
}

static void add_finding(struct document *doc, const struct host *host,
                        const struct finding *finding)
{
    enum { MOST_NAMED = 8 };
    const struct advice advice = advice_for(host, finding->cause);
    document_paragraph(doc, "%s: %s", severity_words[finding->is.severity], advice.summary)->mark =
        severity_marks[finding->is.severity];
    struct strings named = finding->cases;
    named.count = named.count > MOST_NAMED ? MOST_NAMED - 1 : named.count;
    g_autofree char *cases = strings_join(&named, ", ");
    if (named.count < finding->cases.count)
        text_append(&cases, " and %zu more", finding->cases.count - named.count);
    if (named.count)
        document_item(doc, "Calls: %s", cases);
    document_item(doc, "Remedy: %s", advice.remedy);
}

static void add_verdict(struct document *doc, const struct diagnosis *diagnosis)
{
    size_t faults = 0;
    for (size_t i = 0; i < diagnosis->host.call_count; i++)
        faults += diagnosis->of_calls[i].severity == SEVERITY_FAULT;
    if (diagnosis->verdict == HOST_FAST)
        document_paragraph(doc, "This host is on the fast path.")->mark = MARK_GOOD;
    else if (diagnosis->verdict == HOST_UNKNOWN)
        document_paragraph(doc, "Whether this host is on the fast path is unknown.")->mark =
            MARK_NOTICE;
    else
        document_paragraph(doc,
                           "This host is NOT on the fast path: a fault affects %zu of %zu calls.",
                           faults, diagnosis->host.call_count)
            ->mark = MARK_BAD;
}

void doctor_print_text(FILE *out, const struct diagnosis *diagnosis)
{

    const struct host *host = &diagnosis->host;
    struct document doc = {0};
    document_paragraph(&doc, "Linux %s%s on %s, %s (%s%s), clocksource %s",
                       or_unknown(host->kernel), names_around(" (", host->sandbox, ")"),
                       or_unknown(host->arch), or_unknown(host->libc), or_unknown(host->linkage),
                       host->is_32_bit ? ", 32-bit" : "", or_unknown(host->clocksource));
    struct table *table = document_table(&doc);
    TABLE_COLUMNS(table, ALIGN_LEFT, "case", "libc", "vdso", "diagnosis");
    for (size_t i = 0; i < diagnosis->host.call_count; i++)
        add_call(table, &host->calls[i], &diagnosis->of_calls[i]);
    for (size_t i = 0; i < diagnosis->finding_count; i++)
        add_finding(&doc, host, &diagnosis->findings[i]);
    add_verdict(&doc, diagnosis);
    render_text(out, &doc);
    document_free(&doc);
}

/* Plain sentences from the data. A time speaks only if it is real, a difference only if it stands
 * out. */
#include "report/sections/sections.h"
#include "results/meta.h"

/* A mean this far above the typical cost is more than the usual interrupts. */
static const double STALLING_MEAN = 1.25;

static void find_precise_clock(struct draft *draft, const struct run *run)
{
    const struct view *view = draft->view;
    const struct row *row =
        run_timed(run, PRECISE_CLOCK, "libc") ?: run_timed(run, PRECISE_CLOCK, "vdso");
    const struct row *syscall = run_timed(run, PRECISE_CLOCK, "syscall");
    if (!row || (!row_is_real(row) && row->entry == ENTRY_UNKNOWN))
        return;
    static const char *const entries[] = {[ENTRY_UNKNOWN] = "",
                                          [ENTRY_USER] = " stays in user space",
                                          [ENTRY_KERNEL] = " enters the kernel"};
    struct words cost = {""}, against = {""};
    if (row_is_real(row))
        cost = words_of("%s costs %s", row->entry == ENTRY_UNKNOWN ? "" : " and",
                        cost_words(view, row).text);
    if (costs_differ(row, syscall))
        against = words_of("; the system call costs %s as much",
                           number_ratio(cost_ratio(syscall, row)).text);
    else if (row_is_real(row) && row_is_real(syscall))
        against = words_of(", not clearly different from the system call");
    document_item(&draft->doc, "%s%s%s%s.", row_words(&row->key, AXIS_NONE).text,
                  entries[row->entry], cost.text, against.text)
        ->mark = row->entry == ENTRY_KERNEL ? MARK_BAD : MARK_NONE;
}

static void find_entry_cost(struct draft *draft, const struct run *run)
{
    const struct row *row = run_entry_row(run);
    if (!row_is_real(row))
        return;
    const struct words cycles =
        words_of(", or %s cycles", number_estimate(row->figures.cycles).text);
    document_item(&draft->doc, "A minimal system call, %s, costs %s%s.",
                  row_words(&row->key, AXIS_NONE).text, cost_words(draft->view, row).text,
                  !isnan(row->figures.cycles.value) ? cycles.text : "");
}

static void find_coarse_clock(struct draft *draft, const struct run *run)
{
    const struct row *coarse = run_timed(run, COARSE_CLOCK, "libc");
    const struct row *precise = run_timed(run, PRECISE_CLOCK, "libc");
    if (!costs_differ(coarse, precise) || coarse->figures.ns.value > precise->figures.ns.value)
        return;
    const struct words step = words_of("every %s", number_duration(coarse->resolution_ns).text);
    document_item(&draft->doc, "The coarse clock costs just %s, but advances only %s.",
                  cost_words(draft->view, coarse).text,
                  !isnan(coarse->resolution_ns) ? step.text : "with the kernel's tick");
}

static bool is_served_by_kernel_only(const char *case_name)
{
    return g_str_has_suffix(case_name, "-cputime") || g_str_has_suffix(case_name, "-alarm");
}

static void find_entries(struct draft *draft, const struct run *run)
{
    struct strings fallbacks = {0}, unused = {0};
    for (size_t i = 0; i < run->result->row_count; i++) {
        const struct row *vdso = &run->result->rows[i];
        const char *name = vdso->key.on[AXIS_CASE];
        if (!row_is_timed(vdso) || !g_str_equal(vdso->key.on[AXIS_PATH], "vdso") ||
            !is_usual(run, vdso->key))
            continue;
        const struct row *libc = run_timed(run, name, "libc");
        if (vdso->entry == ENTRY_KERNEL && !is_served_by_kernel_only(name))
            strings_add(&fallbacks, name);
        if (vdso->entry == ENTRY_USER && libc && libc->entry == ENTRY_KERNEL)
            strings_add(&unused, name);
    }
    const char *clocksource = meta_get(run->result, "clocksource.after");
    if (fallbacks.count)
        document_item(&draft->doc,
                      "The vDSO falls back to a system call for %s%s%s; vdsobench doctor says why.",
                      list_words(&fallbacks, 2).text, *clocksource ? ", on the clocksource " : "",
                      clocksource)
            ->mark = MARK_BAD;
    if (unused.count)
        document_item(&draft->doc,
                      "libc enters the kernel for %s, which the vDSO serves in user space.",
                      list_words(&unused, 3).text)
            ->mark = MARK_NOTICE;
    strings_free(&fallbacks);
    strings_free(&unused);
}

static void find_stalls(struct draft *draft, const struct run *run)
{
    const struct row *worst = NULL;
    double factor = STALLING_MEAN;
    for (size_t i = 0; i < run->result->row_count; i++) {
        const struct row *row = &run->result->rows[i];
        const struct figures *of = &row->figures;
        if (row_is_timed(row) && row->quality == QUALITY_QUIET &&
            of->ns_mean.lo > factor * of->ns.hi &&
            of->ns_mean.lo - of->ns.hi > draft->view->floor) {
            worst = row;
            factor = of->ns_mean.lo / of->ns.hi;
        }
    }
    if (worst)
        document_item(&draft->doc, "Rare stalls lift the mean of %s to %s %s, from a typical %s.",
                      row_words(&worst->key, AXIS_NONE).text,
                      number_estimate(worst->figures.ns_mean).text, draft->view->unit,
                      cost_words(draft->view, worst).text)
            ->mark = MARK_NOTICE;
}

static void find_failures(struct draft *draft, const struct run *run)
{
    struct strings failed = {0};
    for (size_t i = 0; i < run->result->row_count; i++)
        if (run->result->rows[i].status == STATUS_FAILED)
            strings_add(&failed, row_words(&run->result->rows[i].key, AXIS_NONE).text);
    if (failed.count)
        document_item(&draft->doc, "Measuring failed for %s%s%s.", list_words(&failed, 2).text,
                      draft->view->count > 1 ? " in " : "", draft->view->count > 1 ? run->name : "")
            ->mark = MARK_BAD;
    strings_free(&failed);
}

/* For a run of cases that no other finding knows. */
static void find_extremes(struct draft *draft, const struct run *run)
{
    const struct row *least = NULL, *most = NULL;
    for (size_t i = 0; i < run->result->row_count; i++) {
        const struct row *row = &run->result->rows[i];
        if (row_is_real(row) && (!least || row->figures.ns.value < least->figures.ns.value))
            least = row;
        if (row_is_real(row) && (!most || row->figures.ns.value > most->figures.ns.value))
            most = row;
    }
    if (least && costs_differ(least, most))
        document_item(&draft->doc, "Costs range from %s for %s to %s for %s.",
                      cost_words(draft->view, least).text, row_words(&least->key, AXIS_NONE).text,
                      cost_words(draft->view, most).text, row_words(&most->key, AXIS_NONE).text);
    else if (least)
        document_item(&draft->doc, "%s costs %s.", row_words(&least->key, AXIS_NONE).text,
                      cost_words(draft->view, least).text);
    else
        document_item(&draft->doc, "No row has a time that describes real hardware.");
}

void add_report_findings(struct draft *draft)
{
    static void (*const finders[])(struct draft *, const struct run *) = {
        find_precise_clock, find_entries,       find_entry_cost,  find_coarse_clock,
        find_stalls,        find_in_conditions, find_in_variants, find_in_latency,
    };
    const struct view *view = draft->view;
    document_heading(&draft->doc, "Findings");
    const size_t before = draft->doc.block_count;
    if (view->count > 1) {
        find_in_boots(draft);
        find_in_results(draft);
    }
    for (size_t i = 0; view->count == 1 && i < G_N_ELEMENTS(finders); i++)
        finders[i](draft, view->runs);
    if (draft->doc.block_count == before && view->count == 1)
        find_extremes(draft, view->runs);
    for (size_t i = 0; i < view->count; i++)
        find_failures(draft, &view->runs[i]);
    if (draft->doc.block_count == before)
        document_item(&draft->doc, "The results share no times from real hardware to compare.");
}

#include "report/pages/about.h"

#include "report/as_run.h"
#include "report/machine.h"
#include "report/names.h"
#include "report/repeat.h"
#include "results/counts.h"
#include "results/meta.h"
#include "results/setting.h"
#include "results/stats/constants.h"
#include "util/text.h"

static bool is_fixed(const struct result *result)
{
    return meta_is(result, "method", "fixed");
}

static double shown_ghz(const struct view *view, const struct run *run)
{
    return view->options->relative ? NAN : run->ghz;
}

static void describe_machine(struct draft *draft, const struct run *run)
{
    const char *words = machine_words(run->result, MACHINE_ALL_FACTS, shown_ghz(draft->view, run));
    if (*words)
        document_paragraph(&draft->doc, "%s%s", words,
                           draft->mail && !meta_is_imported(run->result) ? "; 1 boot" : "");
}

static const char *quality_words(const struct run *run)
{
    const struct result *result = run->result;
    if (run->measure == MEASURE_NONE)
        return "emulated";
    if (meta_is_exact(result) || meta_is_imported(result) || is_fixed(result))
        return meta_get(result, "method");
    if (run->noisy && run->noisy < run->timed)
        return text_of("%zu of %zu rows noisy", run->noisy, run->timed);
    return run->noisy ? "noisy" : run->timed ? "quiet" : "-";
}

/* The model that QEMU was asked for decides a count, and several have one name in the guest. */
static const char *cpu_words(const struct run *run)
{
    const char *asked = meta_get(run->result, "boot.cpu_model");
    return run->measure == MEASURE_INSTRUCTIONS && *asked ? text_of("QEMU CPU %s", asked)
                                                          : meta_get(run->result, "cpu.model");
}

static void list_results(struct draft *draft)
{
    const struct view *view = draft->view;
    struct table *table = document_table(&draft->doc);
    TABLE_COLUMNS(table, ALIGN_LEFT, "no.", "result", "CPU");
    table_column(table, ALIGN_NUMBER, "GHz")->optional = true;
    TABLE_COLUMNS(table, ALIGN_LEFT, "kernel", "quality");
    table->key_columns = 2;
    EACH_RUN (run, view) {
        table_cell(table, "#%td", run - view->runs + 1);
        table_cell(table, "%s", run->result->name)->detail =
            run == view->baseline ? "(baseline)" : NULL;
        table_cell(table, "%s", cpu_words(run));
        table_cell(table, "%s", !isnan(shown_ghz(view, run)) ? text_of("%.2f", run->ghz) : "");
        table_cell(table, "%s", meta_get(run->result, "kernel.release"));
        table_cell(table, "%s", quality_words(run))->mark =
            run->noisy || meta_is_emulated(run->result) ? MARK_NOTICE : MARK_NONE;
    }
    draft_end_table(draft, table);
}

/* A result that does not say which boot it is of counts as one of its own, unless imported. */
static size_t count_boots(const struct view *view)
{
    g_autoptr(GHashTable) hashes = g_hash_table_new(g_str_hash, g_str_equal);
    size_t boots = 0;
    EACH_RUN (run, view) {
        const char *hash = meta_get(run->result, "boot_hash");
        boots += *hash ? g_hash_table_add(hashes, (void *)hash) : !meta_is_imported(run->result);
    }
    return boots;
}

/* A table has no room for the libc. So what all results share is said once, and the rest of each.
 */
static void list_results_in_mail(struct draft *draft)
{
    const struct view *view = draft->view;
    unsigned shared = MACHINE_ALL_FACTS;
    EACH_RUN (run, view)
        shared &= machine_shared_facts(run->result, view->runs->result);
    g_autofree char *common = g_strdup(machine_words(view->runs->result, shared, NAN));
    if (count_boots(view))
        text_add(&common, "; ", "%s measured", names_count(count_boots(view), "boot"));
    if (*common)
        document_note(&draft->doc, "%s", common);
    EACH_RUN (run, view) {
        const double ghz = shown_ghz(view, run);
        document_note(&draft->doc, "No. %td, %s%s: %s%s%s", run - view->runs + 1, run->result->name,
                      run == view->baseline ? " (baseline)" : "",
                      names_around("", machine_words(run->result, ~shared, NAN), ", "),
                      isnan(ghz) ? "" : text_of("%.2f GHz, ", ghz), quality_words(run));
    }
}

static bool ran_emulated(const struct run *run)
{
    return run->measure == MEASURE_NONE;
}

static bool ran_exact(const struct run *run)
{
    return run->measure == MEASURE_INSTRUCTIONS;
}

static bool ran_traced(const struct run *run)
{
    return meta_is_traced(run->result);
}

static bool ran_unpinned(const struct run *run)
{
    return meta_is_unpinned(run->result);
}

static bool ran_noisy(const struct run *run)
{
    return run->noisy && (run->noisy == run->timed);
}

static bool ran_fixed(const struct run *run)
{
    return is_fixed(run->result) && run->measure == MEASURE_TIME;
}

static bool lost_cpu_throughout(const struct run *run)
{
    EACH_ROW (row, run->result)
        if (row->quality == QUALITY_FIXED && bound_of(row))
            return true;
    return false;
}

static bool lost_cpu_at_times(const struct run *run)
{
    EACH_ROW (row, run->result)
        if (figures_some_loop_lost_cpu(&row->figures, row->quality))
            return !lost_cpu_throughout(run);
    return false;
}

/* A loop cannot see steal that the kernel does not account. */
static bool ran_fixed_under_steal(const struct run *run)
{
    static const double NOTABLE = 0.02;
    return ran_fixed(run) && as_run_steal(run->result) >= NOTABLE;
}

static bool was_imported(const struct run *run)
{
    return meta_is_imported(run->result);
}

static bool switched_clocksource(const struct run *run)
{
    return meta_switched_clocksource(run->result);
}

static const struct {
    bool (*applies)(const struct run *run);
    const char *title, *text;
} warnings[] = {
    {ran_emulated, "Emulated",
     "the times mean nothing, and are left out. Kernel entry, availability and the clocks' steps "
     "hold."},
    {ran_exact, "Exact",
     "the figures count instructions, in user space and the kernel, and instructions are not time: "
     "PTI adds about ten to a system call, and hundreds of cycles."},
    {ran_traced, "Traced",
     "a tracer such as strace was attached, so a system call's time may be mostly the tracer's."},
    {ran_unpinned, "Unpinned",
     "the workers were free to move between CPUs, which can add to any figure."},
    {ran_noisy, "Noisy",
     "too few batches had the core to themselves, so disturbed ones were used. "
     "The figures are upper bounds; repeat with a longer --time or on a quieter machine."},
    {ran_fixed, "Fixed method",
     "each figure is the fastest of a few long repeats, and has no interval."},
    {lost_cpu_throughout, "Lost the CPU",
     "another task or the host took it during every loop of some rows, "
     "so their figures are upper bounds. Repeat on an idle CPU, or with the default method."},
    {lost_cpu_at_times, "Lost the CPU",
     "another task or the host took it during some loops. Every row also has a loop that kept it."},
    {ran_fixed_under_steal, "Steal",
     "the host took the CPU for part of the run, so even the fastest loops may be too slow."},
    {was_imported, "Imported",
     "another tool's figures, without intervals or proof of kernel entry."},
    {switched_clocksource, "Clocksource changed",
     "it switched during the run, so the clocks' figures mix both."},
};

static bool has_rough_row(const struct run *run)
{
    EACH_ROW (row, run->result)
        if (bound_of(row) == BOUND_ROUGH)
            return true;
    return false;
}

static void add_warnings(struct draft *draft)
{
    const struct view *view = draft->view;
    for (size_t w = 0; w < G_N_ELEMENTS(warnings); w++) {
        g_auto(auto_strings) numbers = {0};
        for (size_t i = 0; i < view->count; i++)
            if (warnings[w].applies(&view->runs[i]))
                strings_add_printf(&numbers, "#%zu", i + 1);
        const char *which = text_of(" (%s)", names_short_list(&numbers, 8));
        if (numbers.count)
            document_paragraph(&draft->doc, "%s%s: %s", warnings[w].title,
                               numbers.count < view->count ? which : "", warnings[w].text)
                ->mark = MARK_NOTICE;
    }
    if (view->count == 1 && view->runs->noisy && !ran_noisy(view->runs))
        document_paragraph(
            &draft->doc,
            "Noisy: %zu of %zu rows had too few undisturbed batches, and are upper bounds%s.",
            view->runs->noisy, view->runs->timed, has_rough_row(view->runs) ? " or rough" : "")
            ->mark = MARK_NOTICE;
}

/* NULL if the two differ in nothing that decides the count of a row that both have. */
static const char *unlike_key(const struct run *a, const struct run *b)
{
    const char *key = NULL;
    EACH_ROW (row, b->result)
        if (!key && row_is_counted(row) && row_is_counted(run_find(a, row->key)))
            key = counts_unlike(a->result, b->result, &row->key);
    return key;
}

static const char *unlike_words(const struct result *a, const struct result *b, const char *key)
{
    if (text_starts_with(key, "worker."))
        return text_of("their workers are different builds (%s)", key);
    return text_of("they differ in %s (%s against %s)", setting_name(key),
                   names_or(meta_get(b, key), "not recorded"),
                   names_or(meta_get(a, key), "not recorded"));
}

/* Results that are unlike for one reason share a paragraph. */
static void warn_of_unlike_counts(struct draft *draft)
{
    const struct view *view = draft->view;
    const struct run *anchor = view->anchors[MEASURE_INSTRUCTIONS];
    g_autofree const char **reasons = g_new0(const char *, view->count);
    for (size_t i = 0; anchor && i < view->count; i++) {
        const char *key = unlike_key(anchor, &view->runs[i]);
        reasons[i] = key ? unlike_words(anchor->result, view->runs[i].result, key) : NULL;
    }
    for (size_t i = 0; i < view->count; i++) {
        const char *reason = reasons[i];
        g_auto(auto_strings) numbers = {0};
        for (size_t other = i; reason && other < view->count; other++)
            if (reasons[other] == reason) {
                strings_add_printf(&numbers, "#%zu", other + 1);
                reasons[other] = NULL;
            }
        if (reason)
            document_paragraph(&draft->doc,
                               "Unlike counts: those of %s are not set or plotted against those of "
                               "#%td, since %s.",
                               names_short_list(&numbers, 8), anchor - view->runs + 1, reason)
                ->mark = MARK_NOTICE;
    }
}

static void warn_of_clock_speed(struct draft *draft)
{
    static const double NOTABLE = 1.03;
    const struct view *view = draft->view;
    double slowest = INFINITY, fastest = 0;
    EACH_RUN (run, view) {
        if (setting_same_cpu(run->result, view->baseline->result)) {
            slowest = fmin(slowest, run->ghz);
            fastest = fmax(fastest, run->ghz);
        }
    }
    const double widest = fastest / slowest;
    if (widest >= NOTABLE)
        document_paragraph(
            &draft->doc,
            "Clock speed: it differs by up to %.0f%% between results of one CPU model, which moves "
            "every time alike. That alone does not mark a row as different.",
            100 * (widest - 1))
            ->mark = MARK_NOTICE;
}

static void warn_of_revisions(struct draft *draft)
{
    uint32_t lowest = UINT32_MAX, highest = 0;
    EACH_RUN (run, draft->view) {
        if (!meta_is(run->result, "method", "adaptive") || run->measure != MEASURE_TIME)
            continue;
        lowest = MIN(lowest, meta_revision(run->result));
        highest = MAX(highest, meta_revision(run->result));
    }
    if (lowest < highest)
        document_paragraph(
            &draft->doc,
            "Revisions: these results come from revisions %u and %u of the method. That alone "
            "can move a figure by %g%% or %g ns, and does not mark a row as different.",
            (unsigned)lowest, (unsigned)highest, 100 * REVISION_BIAS, REVISION_BIAS_NS)
            ->mark = MARK_NOTICE;
}

static void add_credits(struct draft *draft)
{
    const struct view *view = draft->view;
    g_auto(auto_strings) seen = {0};
    for (size_t i = 0; i < view->count; i++) {
        const char *credit = meta_get(view->runs[i].result, "credit");
        if (!*credit || strings_contain(&seen, credit))
            continue;
        strings_add(&seen, credit);
        g_autofree char *numbers = NULL;
        for (size_t other = i; view->count > 1 && other < view->count; other++)
            if (g_str_equal(meta_get(view->runs[other].result, "credit"), credit))
                text_append(&numbers, "%s#%zu", numbers ? ", " : " of ", other + 1);
        document_note(&draft->doc, "Source%s: %s", numbers ?: "", credit);
    }
}

void about_introduce(struct draft *draft)
{
    const struct view *view = draft->view;
    if (view->count > 1) {
        document_title(&draft->doc, "Cost of Linux calls in %zu results", view->count);
    } else {
        document_title(&draft->doc, "Cost of Linux calls%s",
                       names_around(": ", view->runs->result->name, ""));
        describe_machine(draft, view->runs);
    }
    if (view->options->title)
        document_title(&draft->doc, "%s", view->options->title);
    if (view->options->relative && view->anchors[MEASURE_TIME])
        document_paragraph(
            &draft->doc, "All figures are ratios: one unit is the cost of %s.%s",
            view->unit_meaning,
            view->unit_bound ? " That is an upper bound, so any ratio may be too low." : "");
}

void about_add_circumstances(struct draft *draft)
{
    if (draft->view->count > 1)
        (draft->mail ? list_results_in_mail : list_results)(draft);
    add_credits(draft);
    add_warnings(draft);
    warn_of_unlike_counts(draft);
    warn_of_clock_speed(draft);
    warn_of_revisions(draft);
}

static void add_quality_line(struct table *table, const struct run *run)
{
    const struct result *result = run->result;
    double quiet = 0, batches = 0;
    for (size_t i = 0; i < result->row_count; i++) {
        if (row_is_timed(&result->rows[i])) {
            quiet += row_times(&result->rows[i])->quiet_share / (double)run->timed;
            batches += result->rows[i].figures.batches;
        }
    }
    table_cell(table, "%s", names_or(run->result->name, "this run"));
    table_cell(table, "%s", quality_words(run));
    table_cell(table, "%zu of %zu", run->timed, result->row_count);
    table_number(table, run->timed ? round(100 * quiet) : NAN);
    table_number(table, batches);
    table_number(table, meta_number(result, "duration_s"));
    table_cell(table, "%s", meta_get(result, "date"));
}

void about_add_quality(struct draft *draft)
{
    document_heading(&draft->doc, "Quality");
    struct table *table = document_table(&draft->doc);
    TABLE_COLUMNS(table, ALIGN_LEFT, "result", "quality");
    TABLE_COLUMNS(table, ALIGN_NUMBER, "rows timed", "undisturbed %", "batches", "seconds");
    table_column(table, ALIGN_LEFT, "date");
    for (size_t i = 0; i < draft->view->count; i++)
        add_quality_line(table, &draft->view->runs[i]);
    draft_end_table(draft, table);
}

static const struct {
    const char *method, *text;
} methods[] = {
    {"adaptive",
     "Many fresh processes, pinned where the host allows, time short batches of each call in "
     "shuffled order. Witness "
     "loops on both sides of a batch show whether the core was undisturbed, and how long a cycle "
     "was. The typical cost comes from undisturbed batches. Its 95% interval holds for this boot, "
     "and in ns for this clock speed. Kernel entry is observed apart from the timing. Nothing is "
     "subtracted for the loop."},
    {"fixed", "The fixed method times a few long repeats of each call after a warm-up, in rotated "
              "order, and keeps the fastest."},
    {"exact", "The exact method has QEMU count the instructions of each call, with those of its "
              "loop. The host's speed and load do not enter. Nor do caches, predictors, or what "
              "one instruction costs beside another."},
    {"emulated", "An emulated run shows which calls work and which enter the kernel. Entry is "
                 "observed apart from the timing."},
    {"imported", "Imported figures are as the other tool printed them. Its method differs, so a "
                 "small difference from a measured result means nothing."},
};

void about_add_method(struct draft *draft)
{
    g_auto(auto_strings) used = {0}, commands = {0};
    EACH_RUN (run, draft->view) {
        strings_add_once(&used, ran_emulated(run) ? "emulated" : meta_get(run->result, "method"));
        const char *command = repeat_command(run->result, "DIR");
        if (*command)
            strings_add_once(&commands, command);
    }
    document_heading(&draft->doc, "Method and data");
    for (size_t i = 0; i < G_N_ELEMENTS(methods); i++)
        if (strings_contain(&used, methods[i].method))
            document_paragraph(&draft->doc, "%s", methods[i].text);
    document_paragraph(
        &draft->doc, "Except under a working set, these are warm calls in a tight loop. In a real "
                     "program a call also pays for cold caches and predictors.");

    if (selection_is_made(&draft->view->options->selection))
        document_paragraph(&draft->doc, "Only the rows of %s are shown.",
                           selection_options(&draft->view->options->selection));
    if (commands.count)
        document_paragraph(&draft->doc, "To repeat the measurement:");
    for (size_t i = 0; i < commands.count; i++)
        document_code(&draft->doc, "%s", commands.items[i]);
}

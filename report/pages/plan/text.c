#include "report/pages/plan/text.h"

#include "report/names.h"
#include "report/pages/plan/reasons.h"
#include "report/render/text.h"
#include "results/meta.h"
#include "results/setting.h"
#include "util/text.h"

/* One boot cannot tell a mitigation from that boot's memory layout, and two tell little. */
enum { BOOTS_WANTED = 3 };

struct page {
    struct document doc;
    const struct setup *setup;
    struct boot_plan plan;
    bool of_results;
};

static const char *prices_words(const struct page *page, const struct planned_boot *boot)
{
    if (boot->prices)
        return boot->against ? text_of("%s, against %s", boot->prices->title,
                                       page->plan.boots[boot->against].name)
                             : boot->prices->title;
    return boot->all_off ? "the total" : boot->off ? "-" : "the whole cost";
}

static void add_progress_cell(struct page *page, struct table *table,
                              const struct planned_boot *boot)
{
    const struct boot_progress progress = boot_plan_progress(&page->plan, boot, page->setup);
    if (progress.boots)
        table_cell(table, "%zu", progress.boots);
    else
        table_cell(table, "%s", progress.deviation ? "failed" : "missing")->mark = MARK_NOTICE;
}

static void add_boots(struct page *page)
{
    struct table *table = document_table(&page->doc);
    table_column(table, ALIGN_LEFT, "boot");
    if (page->of_results)
        table_column(table, ALIGN_LEFT, "boots");
    TABLE_COLUMNS(table, ALIGN_LEFT, "options to add", "prices");
    for (const struct planned_boot *boot = page->plan.boots;
         boot < page->plan.boots + page->plan.count; boot++) {
        g_auto(auto_strings) dropped = boot_plan_dropped(
            &page->plan, boot, meta_get(setup_result(page->setup), "kernel.options"));
        g_autofree char *list = strings_join(&dropped, " ");
        table_cell(table, "%s", boot->name);
        if (page->of_results)
            add_progress_cell(page, table, boot);
        table_cell(table, "%s", names_or(boot_plan_added(&page->plan, boot), "-"));
        table_cell(table, "%s", prices_words(page, boot));
        if (dropped.count)
            document_note(&page->doc, "For %s, also remove %s", boot->name, list);
    }
}

static void add_reasons(struct page *page)
{
    const struct posture *posture = page->plan.defaults;
    for (int unknown = 0; unknown < 2; unknown++) {
        EACH_ACTIVE (active, posture) {
            const char *reason = plan_reason(&page->plan, active);
            if (*reason && (active->rule == NULL) == unknown)
                document_item(&page->doc, "%s: %s.", active->title, reason)->mark =
                    unknown ? MARK_NOTICE : MARK_NONE;
        }
    }
}

static void add_progress(struct page *page)
{
    g_auto(auto_strings) missing = {0}, few = {0};
    size_t failed = 0;
    for (const struct planned_boot *boot = page->plan.boots;
         boot < page->plan.boots + page->plan.count; boot++) {
        const struct boot_progress progress = boot_plan_progress(&page->plan, boot, page->setup);
        failed += progress.deviation != NULL;
        if (progress.deviation)
            document_paragraph(&page->doc, "%s was booted, but %s.", boot->name, progress.deviation)
                ->mark = MARK_NOTICE;
        else if (!progress.boots)
            strings_add(&missing, boot->name);
        else if (progress.boots < BOOTS_WANTED && !meta_is_exact(setup_result(page->setup)))
            strings_add(&few, boot->name);
    }
    if (missing.count)
        document_paragraph(&page->doc, "Still missing: %s.", names_list(&missing, SIZE_MAX));
    else if (failed)
        document_paragraph(&page->doc, "No other boot is missing. The bill attributes nothing to a "
                                       "failed one: remove its cause, and boot it again.");
    else
        document_paragraph(&page->doc, "No boot is missing: 'vdsobench report' gives the bill.");
    if (few.count)
        document_paragraph(&page->doc, "Fewer than %d boots give a poor interval: %s.",
                           BOOTS_WANTED, names_list(&few, SIZE_MAX));
    if (meta_is_emulated(setup_result(page->setup)) && !meta_is_exact(setup_result(page->setup)))
        document_paragraph(&page->doc, "These times are emulated, and price nothing.")->mark =
            MARK_NOTICE;
}

static void add_how(struct page *page)
{
    document_paragraph(&page->doc,
                       "On a test machine, make each boot %d times or more, in turns, and after "
                       "each run:",
                       BOOTS_WANTED);
    document_code(&page->doc, "vdsobench run --suite crossings -o \"boots/$(date +%%s)\"");
    document_paragraph(&page->doc,
                       "'vdsobench plan boots' then says what is missing, and 'vdsobench report "
                       "boots' gives the bill. 'vdsobench boot --sweep' does it all in guests.");
}

static void add_given(struct page *page)
{
    const char *list = posture_already_off(page->plan.defaults);
    if (*list)
        document_paragraph(
            &page->doc,
            "%s booted with %s, so the plan lacks what that switches off. To price "
            "that too, boot without it and plan again.",
            page->of_results ? "Even the fullest of these results was" : "This host was", list)
            ->mark = MARK_NOTICE;
}

static void add_setup(struct page *page)
{
    const struct result *result = setup_result(page->setup);
    document_heading(&page->doc, "%s%s%s%s", names_around("", meta_get(result, "host"), ": "),
                     names_cpu(result),
                     names_around(", Linux ", meta_get(result, "kernel.release"), ""),
                     posture_is_of_guest(page->plan.defaults) ? ", in a guest" : "");
    add_given(page);
    if (page->plan.count > 1)
        add_boots(page);
    else
        document_paragraph(&page->doc, "Nothing is on that a boot could switch off.");
    add_reasons(page);
    if (page->plan.count > 1)
        (page->of_results ? add_progress : add_how)(page);
}

void plan_print_text(FILE *out, const struct setups *setups, bool of_results)
{
    struct page page = {.of_results = of_results};
    size_t unrecorded = 0;
    for (page.setup = setups->items; page.setup < setups->items + setups->count; page.setup++) {
        unrecorded += !posture_is_recorded(setup_result(page.setup));
        if (!posture_is_recorded(setup_result(page.setup)))
            continue;
        page.plan = boot_plan_of(&page.setup->defaults->posture);
        add_setup(&page);
        boot_plan_free(&page.plan);
    }
    if (unrecorded)
        document_paragraph(&page.doc, "Results that do not record their mitigations are left out.");
    render_text(out, &page.doc);
    document_free(&page.doc);
}

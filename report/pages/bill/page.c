#include "report/pages/bill/page.h"

#include "report/names.h"
#include "report/pages/bill/findings.h"
#include "report/pages/bill/ranks.h"
#include "report/pages/bill/remarks.h"
#include "report/pages/bill/shares.h"
#include "report/pages/bill/stacks.h"
#include "report/pages/bill/words.h"
#include "report/pages/run/findings.h"
#include "results/meta.h"
#include "results/setting.h"
#include "util/text.h"

enum { MOST_ON_SCREEN = 6 };

static const char *reference_words(const struct bill *bill)
{
    if (!bill->setup->is_experiment)
        return line_find(bill, LINE_RESULT) ? text_of(" in %s", bill->reference.name) : "";
    return text_of(" with the defaults (%s%s)",
                   names_around("", setting_chosen_options(setup_result(bill->setup)), "; "),
                   names_count(bill->setup->defaults->boots, "boot"));
}

static void introduce(struct draft *draft, const struct bill *bill)
{
    const struct result *result = setup_result(bill->setup);
    document_subheading(&draft->doc, "%s%s", bill_machine(draft->view, bill),
                        names_around(", Linux ", meta_get(result, "kernel.release"), ""));
    document_paragraph(&draft->doc, "What one crossing costs%s, and what each item adds, in %s.%s",
                       reference_words(bill), view_unit(draft->view, bill->measure),
                       bill->measure == MEASURE_TIME
                           ? ""
                           : " Instructions are not time: one that costs hundreds of cycles "
                             "counts as one.");
}

static void add_table(struct draft *draft, const struct bill *bill)
{
    struct table *table = document_table(&draft->doc);
    g_autofree char *rows = NULL;
    table_column(table, ALIGN_LEFT, "item");
    for (enum boundary at = 0; at < BOUNDARIES; at++) {
        table_column(table, ALIGN_NUMBER, "%s", bill_boundary_title(at));
        if (bill->rows[at])
            text_add(&rows, "; ", "%s: %s", bill_boundary_title(at),
                     bill->rows[at]->key.on[AXIS_CASE]);
    }
    EACH_LINE (line, bill) {
        table_cell(table, "%s", bill_line_title(bill, line));
        for (enum boundary at = 0; at < BOUNDARIES; at++)
            bill_cost_cell(draft, table, bill, line, at);
        if (line->kind != LINE_TOTAL)
            continue;
        table_cell(table, "their share, %%");
        for (enum boundary at = 0; at < BOUNDARIES; at++)
            bill_percent_cell(draft, table, bill, &line->at[at]);
    }
    draft_end_table(draft, table);
    document_note(&draft->doc, "%s", rows);
}

static void add_one(struct draft *draft, const struct bill *bill)
{
    introduce(draft, bill);
    add_table(draft, bill);
    bill_add_remarks(draft, bill);
    if (bill->setup->is_experiment)
        bill_plot_mitigations(draft, bill);
    bill_add_shares(draft, bill);
    if (bill_has_shares(bill))
        bill_plot_shares(draft, bill);
}

/* Conditions at the system call alone are in their own ranking already. */
static bool says_more(const struct bill *bill)
{
    size_t boundaries = 0;
    for (enum boundary at = 0; at < BOUNDARIES; at++)
        boundaries += bill->rows[at] != NULL;
    return bill->is_ranked || bill_has_shares(bill) || (boundaries > 1 && bill->count > 1);
}

static void add_bills(struct draft *draft, bool all)
{
    const struct bills *bills = &draft->view->bills;
    size_t count = 0;
    for (const struct bill *bill = bills->items; bill < bills->items + bills->count; bill++) {
        if (!all && !says_more(bill))
            continue;
        if (!count++)
            document_heading(&draft->doc, "The bill");
        if (all || draft->full || count <= MOST_ON_SCREEN)
            add_one(draft, bill);
    }
    if (!all && !draft->full && count > MOST_ON_SCREEN)
        document_paragraph(&draft->doc, "These are %d of %zu bills; report --full shows all.",
                           MOST_ON_SCREEN, count);
    bill_add_ranks(draft);
}

void bill_add(struct draft *draft)
{
    add_bills(draft, false);
}

void bill_compose(struct draft *draft)
{
    add_bills(draft, true);
    document_heading(&draft->doc, "Findings");
    const size_t before = draft->doc.block_count;
    EACH_RUN (run, draft->view)
        findings_add_circumstances(draft, run);
    bill_add_findings(draft);
    EACH_RUN (run, draft->view)
        findings_add_failures(draft, run);
    draft->doc.block_count -= draft->doc.block_count == before;
}

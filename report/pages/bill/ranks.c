#include "report/pages/bill/ranks.h"

#include "report/names.h"
#include "report/pages/bill/words.h"
#include "results/analysis/bill/standing.h"
#include "results/meta.h"
#include "results/setting.h"
#include "util/text.h"

enum { MOST_NAMED = 4 };

static const struct charge *charge_of(const struct bill *bill, enum bill_kind kind,
                                      enum boundary at)
{
    static const struct charge none = {{NAN, NAN, NAN, NAN, NAN}, .pct = {NAN, NAN, NAN, NAN, NAN}};
    const struct bill_line *line = line_find(bill, kind);
    return line ? &line->at[at] : &none;
}

static int cheapest_first(const void *left, const void *right, void *at)
{
    const double
        a = (*(const struct bill *const *)left)->lines->at[GPOINTER_TO_UINT(at)].cost.value,
        b = (*(const struct bill *const *)right)->lines->at[GPOINTER_TO_UINT(at)].cost.value;
    return (a > b) - (a < b);
}

/* Those that compare with `first`, if it is the first of at least two. */
static GPtrArray *peers_of(const struct bills *bills, const struct bill *first, enum boundary at)
{
    GPtrArray *peers = g_ptr_array_new();
    for (const struct bill *bill = bills->items; bill < bills->items + bills->count; bill++)
        if (standing_compares(first, bill, at))
            g_ptr_array_add(peers, (void *)bill);
    if (peers->len < 2 || peers->pdata[0] != first)
        g_ptr_array_set_size(peers, 0);
    g_ptr_array_sort_with_data(peers, cheapest_first, GUINT_TO_POINTER(at));
    return peers;
}

static void add_rank_cell(struct table *table, const struct charge *charge)
{
    table_cell(table, "%s",
               charge->rank ? text_of("%s%zu", charge->shares_rank ? "=" : "", charge->rank) : "-");
}

static void add_line(struct draft *draft, struct table *table, const struct bill *bill,
                     enum boundary at)
{
    const struct bill_line *total = line_find(bill, LINE_TOTAL);
    table_cell(table, "%s", bill_boundary_title(at));
    table_cell(table, "%s", bill_machine(draft->view, bill));
    bill_cost_cell(draft, table, bill, bill->lines, at);
    add_rank_cell(table, &bill->lines->at[at]);
    if (total)
        bill_cost_cell(draft, table, bill, total, at);
    else
        table_number(table, NAN);
    bill_percent_cell(draft, table, bill, charge_of(bill, LINE_TOTAL, at));
    add_rank_cell(table, charge_of(bill, LINE_TOTAL, at));
}

static void add_differences(struct strings *names, const GPtrArray *peers)
{
    static const char *const keys[] = {"kernel.release", "hypervisor", "process.seccomp", "libc"};
    const struct bill *const *bills = (const struct bill *const *)peers->pdata;
    for (size_t i = 1; i < peers->len; i++)
        for (size_t key = 0; key < G_N_ELEMENTS(keys); key++)
            if (!meta_agrees(setup_result(bills[0]->setup), setup_result(bills[i]->setup),
                             keys[key]))
                strings_add_once(names, setting_name(keys[key]));
}

static void add_table(struct draft *draft, const struct bill *first)
{
    struct table *table = NULL;
    g_auto(auto_strings) differences = {0};
    for (enum boundary at = 0; at < BILL_COLUMNS; at++) {
        g_autoptr(GPtrArray) peers = peers_of(&draft->view->bills, first, at);
        if (peers->len && !table) {
            document_subheading(&draft->doc, "Across machines");
            document_paragraph(&draft->doc,
                               "The whole cost in %s, and the mitigations' share of it. Rank 1 is "
                               "the lowest; machines whose intervals overlap share a rank (=).",
                               view_unit(draft->view, first->measure));
            table = document_table(&draft->doc);
            TABLE_COLUMNS(table, ALIGN_LEFT, "boundary", "machine");
            TABLE_COLUMNS(table, ALIGN_NUMBER, "whole", "rank", "mitigations", "share %",
                          "share rank");
            table->key_columns = 2;
        }
        for (size_t i = 0; i < peers->len; i++)
            add_line(draft, table, peers->pdata[i], at);
        add_differences(&differences, peers);
    }
    if (table)
        draft_end_table(draft, table);
    if (differences.count)
        document_item(&draft->doc, "They also differ in %s, so a rank is not the CPU's alone.",
                      names_list(&differences, MOST_NAMED))
            ->mark = MARK_NOTICE;
}

void bill_add_ranks(struct draft *draft)
{
    const struct bills *bills = &draft->view->bills;
    for (size_t i = 0; i < bills->count; i++)
        if (bills->items[i].is_ranked)
            add_table(draft, &bills->items[i]);
}

/* "is lowest on A", or that none clearly is. NULL if there are no ranks. */
static const char *leaders_of(const struct view *view, const GPtrArray *peers, enum bill_kind kind,
                              enum boundary at)
{
    g_auto(auto_strings) names = {0};
    size_t ranked = 0;
    for (size_t i = 0; i < peers->len; i++) {
        const size_t rank = charge_of(peers->pdata[i], kind, at)->rank;
        ranked += rank > 0;
        if (rank == 1)
            strings_add(&names, bill_machine(view, peers->pdata[i]));
    }
    if (!ranked)
        return NULL;
    return names.count == ranked
               ? "does not clearly differ between the machines"
               : text_of("is lowest on %s%s", names_short_list(&names, MOST_NAMED),
                         ranked < peers->len ? ", of those that can be ranked" : "");
}

static enum boundary headline_of(const struct bill *bill)
{
    return isnan(bill->lines->at[BOUNDARY_SERVICE].cost.value) ? BOUNDARY_CALL : BOUNDARY_SERVICE;
}

static void say_leaders(struct draft *draft, const struct bill *bill)
{
    const enum boundary at = headline_of(bill);
    g_autoptr(GPtrArray) peers = peers_of(&draft->view->bills, bill, at);
    const char *whole = leaders_of(draft->view, peers, LINE_WHOLE, at),
               *share = leaders_of(draft->view, peers, LINE_TOTAL, at);
    if (whole)
        document_item(&draft->doc, "The whole cost of %s%s %s.%s",
                      at == BOUNDARY_SERVICE ? "the service's crossings" : "a system call",
                      bill->measure == MEASURE_TIME ? "" : ", in instructions and not time,", whole,
                      share ? text_of(" The mitigations' share of it %s.", share) : "");
}

static void say_obstacle(struct draft *draft, const struct bill *first, const struct bill *bill)
{
    static const char *const reasons[] = {
        [STANDING_OTHER_METHOD] = "they were not measured alike",
        [STANDING_OTHER_OPTIONS] = "their defaults were booted with other mitigations off",
        [STANDING_OTHER_ROWS] = "they did not measure the same crossings"};
    const char *reason = reasons[standing_obstacle(first, bill, headline_of(first))];
    if (reason)
        document_item(&draft->doc, "%s is not ranked against %s: %s.",
                      bill_machine(draft->view, bill), bill_machine(draft->view, first), reason)
            ->mark = MARK_NOTICE;
}

void bill_find_ranks(struct draft *draft)
{
    const struct bills *bills = &draft->view->bills;
    const struct bill *first = NULL;
    for (const struct bill *bill = bills->items; bill < bills->items + bills->count; bill++) {
        if (!bill->is_ranked)
            continue;
        say_leaders(draft, bill);
        if (first)
            say_obstacle(draft, first, bill);
        first = first ?: bill;
    }
}

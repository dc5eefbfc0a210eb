#include "report/pages/run/ranks.h"

#include "report/names.h"
#include "report/pages/run/conditions.h"
#include "results/analysis/ranking.h"
#include "util/text.h"

enum { FIGURES = 3 };

static struct table *start_table(struct draft *draft, const struct run *run)
{
    const char *added = draft->mail ? "" : "added ";
    struct table *table = document_table(&draft->doc);
    table_column(table, ALIGN_LEFT, "rank");
    table_column(table, ALIGN_LEFT, draft->mail ? "condition and row" : "condition")->breaks = true;
    if (!draft->mail)
        table_column(table, ALIGN_LEFT, "priced on")->breaks = true;
    table->key_columns = table->column_count;
    TABLE_COLUMNS(table, ALIGN_NUMBER, text_of("%s%s", added, view_unit(draft->view, run->measure)),
                  text_of("%scycles", added), text_of("%s%%", added), "changed");
    return table;
}

/* Mail has no room for the row and the half-widths beside the rest, and gets them below it. */
static void add_second_line(struct table *table, const char *row_name)
{
    const size_t first_figure = table->cell_count - 1 - FIGURES;
    table_cell(table, "%s", "");
    table_cell(table, "%s", row_name);
    for (size_t i = first_figure; i < first_figure + FIGURES; i++)
        table_cell(table, "%s", (const char *)g_steal_pointer(&table->cells[i].detail) ?: "");
    table_cell(table, "%s", "");
}

static void add_line(struct draft *draft, struct table *table, const struct run *run,
                     const struct ranked *ranked, const struct row *row)
{
    const bool is_first = row == ranked->row;
    const char *row_name = ranked->timed ? names_row_without(&row->key, AXIS_CONDITION) : "";
    if (is_first && ranked->rank)
        table_cell(table, "%zu%s", ranked->rank, ranked->shares_rank ? "=" : "");
    else
        table_cell(table, "%s", is_first ? "-" : "");
    table_cell(table, "%s", ranked->name);
    if (!draft->mail)
        table_cell(table, "%s", row_name);
    if (row->status == STATUS_OK) {
        conditions_add_cells(draft, table, run, row);
    } else {
        draft_cost_cell(draft, table, run, row, BRIEF);
        for (size_t i = 1; i < FIGURES; i++)
            table_cell(table, "%s", "");
    }
    table_cell(table, "%s",
               is_first && ranked->timed ? text_of("%zu/%zu", ranked->changed, ranked->timed) : "");
    if (draft->mail && ranked->timed)
        add_second_line(table, row_name);
}

static void introduce(struct draft *draft, const struct run *run, const struct ranking *ranking)
{
    if (!ranking->yardstick) {
        document_paragraph(&draft->doc, "No condition has a price.");
        return;
    }
    const bool counts = run->measure == MEASURE_INSTRUCTIONS;
    bool shared = false, unranked = false, elsewhere = false;
    for (const struct ranked *item = ranking->items; item < ranking->items + ranking->count;
         item++) {
        shared |= item->shares_rank;
        unranked |= item->timed && !item->rank;
        elsewhere |= item->elsewhere != NULL;
    }
    document_paragraph(
        &draft->doc, "Conditions by %s %s, %s first, with how many of their rows changed.%s%s%s%s",
        counts ? "the instructions that they add to" : "what they add to the typical cost of",
        names_row(&ranking->yardstick->key), counts ? "most" : "dearest",
        counts ? " One that adds none may still cost time." : "",
        shared ? " Those whose intervals overlap share a rank (=)." : "",
        unranked ? " Without a sure change in that row there is no rank." : "",
        elsewhere ? " One that shows far more in another row is priced on that too." : "");
}

/* Of a condition that has a price: the rows that it loses and plain has. */
static void note_lost_rows(struct draft *draft, const struct run *run, const char *name)
{
    const struct row *first = NULL;
    size_t count = 0;
    EACH_ROW (row, run->result) {
        if (g_str_equal(row->key.on[AXIS_CONDITION], name) && row->status == STATUS_UNAVAILABLE &&
            row_is_timed(run_plain(run, row)) && !count++)
            first = row;
    }
    if (first)
        document_note(&draft->doc, "Unavailable under %s: %s%s (%s).", name,
                      count > 1 ? text_of("%zu rows, such as ", count) : "",
                      names_row_without(&first->key, AXIS_CONDITION), first->reason);
}

static void note_unmet_barrier(struct draft *draft, const struct run *run)
{
    bool has_barrier = false, has_switch = false;
    EACH_ROW (row, run->result) {
        if (!row_is_timed(row) || !key_condition_value(&row->key, "ibpb"))
            continue;
        has_barrier = true;
        has_switch |= row->traits.crossing == CROSSING_SWITCH;
    }
    if (has_barrier && !has_switch && run->measure == MEASURE_TIME)
        document_note(&draft->doc, "ibpb acts at a switch of process, which this run did not time: "
                                   "--suite crossings gives its price.");
}

void ranks_add(struct draft *draft, const struct run *run)
{
    g_auto(auto_ranking) ranking = ranking_of(run, draft->view->floor);
    if (!ranking.count || run->measure == MEASURE_NONE)
        return;
    introduce(draft, run, &ranking);
    struct table *table = start_table(draft, run);
    for (const struct ranked *item = ranking.items; item < ranking.items + ranking.count; item++) {
        add_line(draft, table, run, item, item->row);
        if (item->elsewhere)
            add_line(draft, table, run, item, item->elsewhere);
    }
    draft_end_table(draft, table);
    for (const struct ranked *item = ranking.items; item < ranking.items + ranking.count; item++)
        if (item->timed)
            note_lost_rows(draft, run, item->name);
    note_unmet_barrier(draft, run);
}

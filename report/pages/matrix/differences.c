#include "report/pages/matrix/differences.h"

#include "report/names.h"
#include "report/pages/compare/doubts.h"
#include "report/pages/matrix/side_by_side.h"
#include "report/pages/run/disturbance.h"
#include "report/pages/run/entry.h"
#include "results/analysis/addition.h"
#include "util/text.h"

/* For the cost of kernel entry, where no bill prices what the two differ in. */
static const char *mitigations_of_ends(const struct view *view, const struct row *row,
                                       const struct run *first, const struct run *second)
{
    const char *of_first = entry_mitigations(first->result),
               *of_second = entry_mitigations(second->result);
    if (!row_has(row, TRAIT_MINIMAL) || view->bills.count || !*of_first || !*of_second ||
        g_str_equal(of_first, of_second))
        return "";
    return text_of(" Active mitigations in %s: %s. In %s: %s.", first->result->name, of_first,
                   second->result->name, of_second);
}

/* Of two results, from the baseline to the other. Of more, from the cheapest to the dearest. */
void differences_say_range(struct draft *draft, const struct cost_range *range)
{
    const bool fell = draft->view->count == 2 && range->most == draft->view->baseline;
    const struct run *first = fell ? range->most : range->least,
                     *second = fell ? range->least : range->most;
    const struct row *from = run_find(first, range->key), *to = run_find(second, range->key);
    const struct estimate more = addition_of_counts(fell ? to : from, fell ? from : to).cost;
    const char *costs =
        text_of(draft->view->count == 2 ? "%s costs %s in %s and %s in %s"
                                        : "%s costs from %s in %s to %s in %s",
                names_row(&range->key), draft_cost_words(draft, from), first->result->name,
                draft_cost_words(draft, to), second->result->name);
    if (range->differs)
        document_item(&draft->doc, "%s, which is %s.%s", costs,
                      row_is_real(from) ? text_of("%s as much", side_by_side_ratio(to, from).text)
                                        : text_of("%s %s", number_counted(more, "").text,
                                                  fell ? "fewer" : "more"),
                      mitigations_of_ends(draft->view, from, first, second));
    else if (more.lo == 0 && more.hi == 0)
        document_item(&draft->doc, "%s costs %s, the same in each result that compares.",
                      names_row(&range->key), draft_cost_words(draft, from));
    else
        document_item(
            &draft->doc, "%s: no clear difference%s.", costs,
            range->by_clock
                ? " beyond that of the clock speed"
                : names_around(", since ", doubts_of_disturbance(range->disturbance), ""));
}

static void find_slow_paths(struct draft *draft)
{
    const char *clock = view_headline(draft->view, TRAIT_PRECISE_TIME);
    g_auto(auto_strings) names = {0};
    EACH_RUN (run, draft->view) {
        const struct row *row = run_timed(run, clock, "libc");
        if (row && row->entry == ENTRY_KERNEL)
            strings_add(&names, run->result->name);
    }
    if (names.count)
        document_item(&draft->doc, "%s by libc enters the kernel in %s.", clock,
                      names_short_list(&names, 4))
            ->mark = MARK_BAD;
}

static void find_changed_rows(struct draft *draft)
{
    const struct view *view = draft->view;
    const struct run *other = &view->runs[view->baseline == view->runs];
    const struct row *from = NULL, *to = NULL;
    size_t compared = 0, changed = 0;
    double largest = 0;
    EACH_ROW (row, other->result) {
        const struct row *base = run_find(view->baseline, row->key);
        if (!base || !(row_is_timed(base) || row_is_timed(row)))
            continue;
        compared++;
        changed += view_row_differs(view, other, row->key);
        const double size = side_by_side_change_size(row, base);
        if (view_cost_differs(view, other, row->key) && size > largest)
            from = base, to = row, largest = size;
    }
    if (from)
        document_item(&draft->doc, "From %s to %s, %zu of %s %s %s, from %s to %s.",
                      view->baseline->result->name, other->result->name, changed,
                      names_count(compared, "row"),
                      changed > 1 ? "differ; most of all" : "differs:", names_row(&from->key),
                      draft_cost_words(draft, from), draft_cost_words(draft, to));
    else if (changed)
        document_item(&draft->doc, "%zu of %zu rows differ in kernel entry or in being available.",
                      changed, compared);
}

void differences_find(struct draft *draft)
{
    find_slow_paths(draft);
    for (size_t i = 0; !draft_is_terse(draft) && i < draft->view->range_count; i++)
        differences_say_range(draft, &draft->view->ranges[i]);
    if (draft->view->count != 2)
        return;
    find_changed_rows(draft);
    EACH_RUN (run, draft->view)
        disturbance_find_stalls(draft, run);
}

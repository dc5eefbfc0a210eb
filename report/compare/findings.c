/* What one pair's rows say, in a few sentences: the gravest first, and like rows as one. */
#include <stdlib.h>

#include "report/compare/parts.h"
#include "util/memory.h"
#include "util/text.h"

enum { ROWS_NAMED = 3, ROWS_WITH_FIGURES = 5, REASONS_GIVEN = 4 };

struct selection {
    const struct compared_row **rows;
    size_t count;
};

static double size_of_change(const struct compared_row *row)
{
    return fmax(fabs(decisive_percent(row).value), 0);
}

static int largest_first(const void *left, const void *right)
{
    const struct compared_row *a = *(const struct compared_row *const *)left;
    const struct compared_row *b = *(const struct compared_row *const *)right;
    const double x = size_of_change(a), y = size_of_change(b);
    return x != y ? (x < y) - (x > y) : (a > b) - (a < b);
}

/* The rows with a verdict that the entry shift does not explain. */
static struct selection select_rows(const struct pair *pair, enum verdict verdict)
{
    struct selection selection = {0};
    for (size_t i = 0; i < pair->row_count; i++) {
        const struct compared_row *row = &pair->rows[i];
        if (row->verdict == verdict && (!row->shares_shift || verdict == VERDICT_ACCEPTED))
            *APPEND(selection.rows, selection.count) = row;
    }
    if (selection.count)
        qsort(selection.rows, selection.count, sizeof(const struct compared_row *), largest_first);
    return selection;
}

static char *name_rows(struct selection selection)
{
    char *text = NULL;
    for (size_t i = 0; i < selection.count && i < ROWS_NAMED; i++) {
        char *name = row_name(selection.rows[i]->key);
        text_append(&text, "%s%s", !i ? "" : i + 1 == selection.count ? " and " : ", ", name);
        free(name);
    }
    if (selection.count > ROWS_NAMED)
        text_append(&text, " and %zu more", selection.count - ROWS_NAMED);
    return text;
}

static void say(struct document *doc, struct selection selection, const char *lead,
                const char *tail)
{
    char *names = name_rows(selection);
    document_item(doc, "%s: %s%s%s.", lead, names, *tail ? "; " : "", tail)->mark =
        verdict_mark(selection.rows[0]->verdict);
    free(names);
}

/* Moves the rows whose note is that of the first to the front, in order, and gives them. */
static struct selection take_alike(struct selection *rest,
                                   char *(*note_of)(const struct compared_row *))
{
    char *note = note_of(rest->rows[0]);
    struct selection taken = {rest->rows, 1};
    for (size_t i = 1; i < rest->count; i++) {
        const struct compared_row *row = rest->rows[i];
        char *other = note_of(row);
        if (g_str_equal(note, other)) {
            memmove(&rest->rows[taken.count + 1], &rest->rows[taken.count],
                    (i - taken.count) * sizeof(const struct compared_row *));
            rest->rows[taken.count++] = row;
        }
        free(other);
    }
    free(note);
    *rest = (struct selection){rest->rows + taken.count, rest->count - taken.count};
    return taken;
}

static void say_by_note(struct document *doc, struct selection rest, const char *lead)
{
    for (size_t said = 0; rest.count && said < REASONS_GIVEN; said++) {
        const struct selection alike = take_alike(&rest, row_note);
        char *note = row_note(alike.rows[0]);
        say(doc, alike, lead, note);
        free(note);
    }
    if (rest.count)
        say(doc, rest, lead, "for other reasons");
}

static char *doubt_of(const struct compared_row *row)
{
    return g_strdup_printf("%d", row->timing.doubt);
}

static void say_inconclusive(struct document *doc, struct selection rest)
{
    while (rest.count) {
        const struct selection alike = take_alike(&rest, doubt_of);
        struct remedy all = {0};
        for (size_t i = 0; i < alike.count; i++) {
            const struct remedy own = timing_remedy(&alike.rows[i]->timing);
            all = (struct remedy){fmax(all.effort, own.effort), fmax(all.threshold, own.threshold)};
        }
        char *text = remedy_text(alike.rows[0]->timing.doubt, all);
        say(doc, alike, "Inconclusive", text);
        free(text);
    }
}

static void say_costs(struct document *doc, const struct compare_view *view,
                      struct selection selection, const char *lead)
{
    const size_t singly = selection.count > ROWS_WITH_FIGURES ? ROWS_NAMED : selection.count;
    for (size_t i = 0; i < singly; i++) {
        const struct compared_row *row = selection.rows[i];
        char *name = row_name(row->key), *figures = row_figures(view, row), *note = row_note(row);
        /* That there is no interval is said once, for all rows. */
        const bool has_note = *note && !g_str_has_prefix(note, "no interval");
        document_item(doc, "%s: %s%s%s%s%s.", lead, name, *figures ? ", " : "", figures,
                      has_note ? "; " : "", has_note ? note : "")
            ->mark = verdict_mark(row->verdict);
        free(name);
        free(figures);
        free(note);
    }
    if (singly < selection.count) {
        char *also = g_strdup_printf("%s too", lead);
        say(doc, (struct selection){selection.rows + singly, selection.count - singly}, also, "");
        free(also);
    }
}

static void say_fallback(struct document *doc, const struct compare_view *view,
                         const struct pair *pair, struct selection selection)
{
    char *figures = row_figures(view, selection.rows[0]);
    char *tail =
        g_strdup_printf("%s%s", *figures && selection.count > 1 ? "at worst " : "", figures);
    for (size_t i = 0; i < pair->differences.count; i++) {
        const struct difference *item = &pair->differences.items[i];
        if (g_str_equal(item->key, "clocksource.before") ||
            g_str_equal(item->key, "clocksource.after"))
            text_append(&tail, "%s%s %s → %s", *tail ? "; " : "", item->name, item->base,
                        item->new);
    }
    const struct pooled_row *new = &selection.rows[0]->side[NEW];
    if (new->user)
        text_append(&tail, "%sin %u of %u runs", *tail ? "; " : "", new->kernel, new->ok);
    say(doc, selection, "Fallback from user space to the kernel", tail);
    free(figures);
    free(tail);
}

static void say_shift(struct document *doc, const struct compare_view *view,
                      const struct pair *pair, enum verdict verdict)
{
    const struct entry_shift *shift = &pair->shift;
    const enum verdict gravest = shift->change < 0              ? VERDICT_FASTER
                                 : pair->counts[VERDICT_SLOWER] ? VERDICT_SLOWER
                                                                : VERDICT_ACCEPTED;
    if (!shift->rows || verdict != gravest)
        return;
    char *figures = shift_figures(view, shift);
    document_item(
        doc,
        "Kernel entry costs %s: %zu of the %zu calls that enter the kernel changed alike, by %s.",
        shift->change < 0 ? "less" : "more", shift->rows, shift->kernel_rows, figures)
        ->mark = verdict_mark(verdict);
    free(figures);
}

static void say_verdict(struct document *doc, const struct compare_view *view,
                        const struct pair *pair, enum verdict verdict, struct selection selection)
{
    switch (verdict) {
    case VERDICT_FALLBACK:
        return say_fallback(doc, view, pair, selection);
    case VERDICT_LOST:
        return say_by_note(doc, selection, "Lost");
    case VERDICT_SLOWER:
        return say_costs(doc, view, selection, "Slower");
    case VERDICT_MISSING:
        return say(doc, selection, "Missing from NEW",
                   pair->imported ? "beside an import, this is no failure"
                                  : "measure both sides with the same options");
    case VERDICT_INCONCLUSIVE:
        return say_inconclusive(doc, selection);
    case VERDICT_ACCEPTED:
        return say_by_note(doc, selection, "Accepted");
    case VERDICT_FASTER:
        return say_costs(doc, view, selection, "Faster");
    case VERDICT_NEW:
        return say(doc, selection, "New", "");
    case VERDICT_SAME:
        document_item(doc, "Same: %zu row%s, within %g%% or %g ns, whichever is more.",
                      selection.count, plural(selection.count), pair->threshold_pct,
                      view->comparison->options.floor_ns);
        return;
    default:
        return;
    }
}

void add_findings(struct document *doc, const struct compare_view *view, const struct pair *pair)
{
    for (size_t i = 0; i < pair->objection_count; i++) {
        const struct objection *objection = &pair->objections[i];
        document_item(doc, "Cannot pass: %s%s%s.", objection->cause, *objection->detail ? ": " : "",
                      objection->detail)
            ->mark = verdict_mark(objection->verdict);
    }
    for (enum verdict verdict = 0; verdict < VERDICT_COUNT; verdict++) {
        say_shift(doc, view, pair, verdict);
        const struct selection selection = select_rows(pair, verdict);
        if (selection.count)
            say_verdict(doc, view, pair, verdict, selection);
        free(selection.rows);
    }
    if (pair->verdict == VERDICT_SKIPPED)
        document_item(doc, "No call was lost, and none fell back to the kernel.");
}

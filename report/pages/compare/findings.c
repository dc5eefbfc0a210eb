#include "report/pages/compare/findings.h"

#include "report/document.h"
#include "report/names.h"
#include "report/pages/compare/bounds.h"
#include "report/pages/compare/doubts.h"
#include "report/pages/compare/instructions.h"
#include "report/pages/compare/objections.h"
#include "report/pages/compare/readings.h"
#include "util/text.h"

enum { ROWS_NAMED = 3, ROWS_WITH_FIGURES = 5, REASONS_GIVEN = 4 };

/* Lists of rows are GPtrArrays of const struct compared. */
static const struct compared *row_at(const GPtrArray *rows, size_t index)
{
    return rows->pdata[index];
}

static int largest_first(const void *left, const void *right)
{
    const double a =
        fmax(fabs(compared_decisive_percent(*(const struct compared *const *)left).value), 0);
    const double b =
        fmax(fabs(compared_decisive_percent(*(const struct compared *const *)right).value), 0);
    return (a < b) - (a > b);
}

/* The rows with a verdict that neither the entry shift nor their readings explain. */
static GPtrArray *select_rows(const struct pair *pair, enum verdict verdict)
{
    GPtrArray *rows = g_ptr_array_new();
    for (size_t i = 0; i < pair->row_count; i++)
        if (pair->rows[i].verdict == verdict && !compared_by_readings(&pair->rows[i]) &&
            (!pair->rows[i].shares_shift || verdict == VERDICT_ACCEPTED))
            g_ptr_array_add(rows, &pair->rows[i]);
    g_ptr_array_sort(rows, largest_first);
    return rows;
}

/* Takes the rows that are like the first out of `rest`. */
static GPtrArray *take_alike(GPtrArray *rest,
                             bool (*alike)(const struct compared *, const struct compared *))
{
    GPtrArray *taken = g_ptr_array_new();
    const struct compared *first = row_at(rest, 0);
    guint kept = 0;
    for (guint i = 0; i < rest->len; i++) {
        if (alike(first, row_at(rest, i)))
            g_ptr_array_add(taken, rest->pdata[i]);
        else
            rest->pdata[kept++] = rest->pdata[i];
    }
    g_ptr_array_set_size(rest, (gint)kept);
    return taken;
}

static void say(struct document *doc, const GPtrArray *rows, const char *lead, const char *tail)
{
    g_auto(auto_strings) names = {0};
    for (size_t i = 0; i < rows->len; i++)
        strings_add(&names, names_row(&row_at(rows, i)->row->key));
    document_item(doc, "%s: %s%s.", lead, names_list(&names, ROWS_NAMED),
                  names_around("; ", tail, ""))
        ->mark = words_mark(row_at(rows, 0)->verdict);
}

static bool same_note(const struct compared *a, const struct compared *b)
{
    return g_str_equal(words_note(a), words_note(b));
}

static void say_by_note(struct document *doc, GPtrArray *rest, const char *lead)
{
    for (size_t said = 0; rest->len && said < REASONS_GIVEN; said++) {
        g_autoptr(GPtrArray) alike = take_alike(rest, same_note);
        say(doc, alike, lead, words_note(row_at(alike, 0)));
    }
    if (rest->len)
        say(doc, rest, lead, "for other reasons");
}

static void say_inconclusive(struct document *doc, const struct compare_view *view, GPtrArray *rest)
{
    while (rest->len) {
        g_autoptr(GPtrArray) alike = take_alike(rest, doubts_are_alike);
        struct remedy all = {0};
        for (size_t i = 0; i < alike->len; i++) {
            const struct remedy own = compared_remedy(row_at(alike, i));
            all = (struct remedy){fmax(all.effort, own.effort), fmax(all.threshold, own.threshold)};
        }
        say(doc, alike, "Inconclusive",
            (view->against_level ? doubts_of_newest : doubts_of_row)(row_at(alike, 0), all));
    }
}

static void say_costs(struct document *doc, const struct compare_view *view, GPtrArray *rows,
                      const char *lead)
{
    const guint singly = rows->len > ROWS_WITH_FIGURES ? ROWS_NAMED : rows->len;
    for (guint i = 0; i < singly; i++) {
        const struct compared *row = row_at(rows, i);
        document_item(doc, "%s: %s%s%s.", lead, names_row(&row->row->key),
                      names_around(", ", words_figures(view, row), ""),
                      names_around("; ", words_own_note(row), ""))
            ->mark = words_mark(row->verdict);
    }
    if (singly < rows->len)
        say(doc, g_ptr_array_remove_range(rows, 0, singly), text_of("%s too", lead), "");
}

static void say_fallback(struct document *doc, const struct compare_view *view,
                         const struct pair *pair, const GPtrArray *rows)
{
    g_autofree char *tail = g_strdup(
        names_around(rows->len > 1 ? "at worst " : "", words_figures(view, row_at(rows, 0)), ""));
    for (size_t i = 0; i < pair->changes.count; i++) {
        const struct setting_change *item = &pair->changes.items[i];
        if (item->aspect == ASPECT_CLOCKSOURCE && !g_str_equal(item->key, "clocksource.available"))
            text_add(&tail, "; ", "%s %s → %s", item->name, item->base, item->new);
    }
    const struct side_row *new = &row_at(rows, 0)->side[NEW];
    if (new->user)
        text_add(&tail, "; ", "in %u of %u runs", new->kernel, new->ok);
    say(doc, rows, "Fallback from user space to the kernel", tail);
}

static bool trap_alike(const struct compared *a, const struct compared *b)
{
    return compared_now_traps(a) == compared_now_traps(b);
}

static void say_fallbacks(struct document *doc, const struct compare_view *view,
                          const struct pair *pair, GPtrArray *rest)
{
    while (rest->len) {
        g_autoptr(GPtrArray) alike = take_alike(rest, trap_alike);
        const struct compared *worst = row_at(alike, 0);
        if (compared_now_traps(worst))
            say(doc, alike, "A counter traps",
                text_of("%s%s", words_note(worst),
                        names_around(alike->len > 1 ? "; at worst " : "; ",
                                     words_figures(view, worst), "")));
        else
            say_fallback(doc, view, pair, alike);
    }
}

/* Rows with the same evidence share an item. It is said whatever else is wrong with them. */
static void say_readings(struct document *doc, const struct compare_view *view,
                         const struct pair *pair, enum reading_finding finding)
{
    static const char *const leads[READING_FINDINGS] = {"Backwards", "Coarser", "Accepted"};
    struct {
        const char *evidence;
        struct strings names;
    } items[ROWS_WITH_FIGURES + 1] = {0};
    for (const struct compared *row = pair->rows; row < pair->rows + pair->row_count; row++) {
        const char *evidence = readings_evidence(view, row, finding);
        if (!*evidence)
            continue;
        size_t at = 0;
        while (at < ROWS_WITH_FIGURES && items[at].evidence &&
               !g_str_equal(items[at].evidence, evidence))
            at++;
        items[at].evidence = items[at].evidence ?: evidence;
        strings_add(&items[at].names, names_row(&row->row->key));
    }
    for (size_t at = 0; at <= ROWS_WITH_FIGURES && items[at].evidence; at++) {
        const bool mixed = at == ROWS_WITH_FIGURES && items[at].names.count > 1;
        document_item(doc, "%s: %s; %s%s.", leads[finding],
                      names_list(&items[at].names, ROWS_NAMED), mixed ? "for the first, " : "",
                      items[at].evidence)
            ->mark = words_mark(readings_verdict(finding));
        strings_free(&items[at].names);
    }
}

/* A shift in counts also takes in the rows under their margins. So this says which decided. */
static const char *margin_of_shift(const struct pair *pair)
{
    const struct shift *shift = &pair->shift;
    g_auto(auto_strings) over = {0};
    size_t under = 0;
    for (const struct compared *row = pair->rows; row < pair->rows + pair->row_count; row++) {
        under += row->shares_shift && row->verdict == VERDICT_SAME;
        if (row->shares_shift && row->verdict == shift->verdict)
            strings_add(&over, names_row(&row->row->key));
    }
    if (shift->verdict == VERDICT_SAME)
        return text_of("; that is under the margin, but %s",
                       instructions_hint(shift->change, shift->rows));
    return under ? text_of("; that makes %s %s", names_list(&over, ROWS_NAMED),
                           verdict_name(shift->verdict))
                 : "";
}

static void say_shift(struct document *doc, const struct compare_view *view,
                      const struct pair *pair, enum verdict verdict)
{
    const struct shift *shift = &pair->shift;
    if (!shift->rows || verdict != shift->verdict)
        return;
    size_t calls = 0;
    for (const struct compared *row = pair->rows; row < pair->rows + pair->row_count; row++)
        calls += row->timed && compared_kind(row) == KIND_SYSTEM_CALL;
    document_item(doc,
                  "Kernel entry %s: %zu of the %zu calls that enter the kernel changed alike, by "
                  "%s%s.",
                  pair->counted       ? shift->change < 0 ? "is shorter" : "is longer"
                  : shift->change < 0 ? "costs less"
                                      : "costs more",
                  shift->rows, calls, words_shift(view, shift, bounds_of_median(&pair, 1, true)),
                  margin_of_shift(pair))
        ->mark = verdict == VERDICT_SAME ? MARK_NOTICE : words_mark(verdict);
}

/* `rows` are `same`. Names those whose exact count moved in the direction of `sign` even so. */
static void say_under_margin(struct document *doc, const struct compare_view *view,
                             const GPtrArray *rows, int sign)
{
    g_autoptr(GPtrArray) moved = g_ptr_array_new();
    for (size_t i = 0; i < rows->len; i++)
        if (sign * compared_change_under_margin(row_at(rows, i)) > 0)
            g_ptr_array_add(moved, rows->pdata[i]);
    if (moved->len)
        say(doc, moved,
            sign > 0 ? "More instructions, under the margin"
                     : "Fewer instructions, under the margin",
            text_of("%s%s; %s", moved->len > 1 ? "for the first, " : "",
                    words_figures(view, row_at(moved, 0)), instructions_hint(sign, moved->len)));
}

static void say_same_counts(struct document *doc, const struct compare_view *view,
                            const struct pair *pair, const GPtrArray *rows)
{
    say_under_margin(doc, view, rows, 1);
    say_under_margin(doc, view, rows, -1);
    size_t identical = 0;
    g_autoptr(GPtrArray) varying = g_ptr_array_new();
    for (size_t i = 0; i < rows->len; i++) {
        if (compared_count_varies(row_at(rows, i)))
            g_ptr_array_add(varying, rows->pdata[i]);
        else
            identical += compared_change_under_margin(row_at(rows, i)) == 0;
    }
    if (varying->len)
        say_by_note(doc, varying,
                    pair->threshold_pct > 0 ? text_of("Same within %g%%", pair->threshold_pct)
                                            : "No sure change");
    if (identical)
        document_item(doc, "Same: %s, to the instruction.", names_count(identical, "row"));
}

static void say_verdict(struct document *doc, const struct compare_view *view,
                        const struct pair *pair, GPtrArray *rows)
{
    switch (row_at(rows, 0)->verdict) {
    case VERDICT_FALLBACK:
        return say_fallbacks(doc, view, pair, rows);
    case VERDICT_LOST:
        return say_by_note(doc, rows, "Lost");
    case VERDICT_SLOWER:
        return say_costs(doc, view, rows, "Slower");
    case VERDICT_MISSING:
        return say(doc, rows, "Missing from NEW",
                   pair_row_status(pair, row_at(rows, 0)) == EXIT_FINE
                       ? "beside an import, this is no failure"
                       : "measure both sides with the same options");
    case VERDICT_INCONCLUSIVE:
        return say_inconclusive(doc, view, rows);
    case VERDICT_ACCEPTED:
        return say_by_note(doc, rows, "Accepted");
    case VERDICT_FASTER:
        return say_costs(doc, view, rows, "Faster");
    case VERDICT_NEW:
        return say(doc, rows, "New", "");
    case VERDICT_SAME:
        if (pair->counted)
            return say_same_counts(doc, view, pair, rows);
        document_item(doc, "Same: %s, within %g%% or %g ns, whichever is more.",
                      names_count(rows->len, "row"), pair->threshold_pct,
                      view->comparison->options.floor_ns);
        return;
    default:
        return;
    }
}

/* A table cannot give the cause of a fallback or a loss, or what would settle a doubt. */
static bool needs_words(const struct pair *pair, enum verdict verdict)
{
    return verdict == VERDICT_FALLBACK || verdict == VERDICT_LOST || verdict == VERDICT_ACCEPTED ||
           (verdict == pair->verdict && pair_exit_status(verdict) == EXIT_INCONCLUSIVE);
}

static void add_findings(struct document *doc, const struct compare_view *view,
                         const struct pair *pair, bool beside_table)
{
    objections_add_of_pair(doc, pair, OBJECTIONS_BLOCKING);
    for (enum verdict verdict = 0; verdict < VERDICT_COUNT; verdict++) {
        say_shift(doc, view, pair, verdict);
        g_autoptr(GPtrArray) rows = select_rows(pair, verdict);
        if (rows->len && (!beside_table || needs_words(pair, verdict)))
            say_verdict(doc, view, pair, rows);
        for (enum reading_finding finding = 0; finding < READING_FINDINGS; finding++)
            if (readings_verdict(finding) == verdict)
                say_readings(doc, view, pair, finding);
    }
    if (pair->verdict == VERDICT_SKIPPED)
        document_item(doc, "No call was lost, and none fell back to the kernel.");
    objections_add_of_pair(doc, pair, beside_table ? OBJECTIONS_ON_COSTS : OBJECTIONS_OTHER);
}

void findings_add_of_pair(struct document *doc, const struct compare_view *view,
                          const struct pair *pair)
{
    add_findings(doc, view, pair, false);
}

void findings_add_beyond_table(struct document *doc, const struct compare_view *view,
                               const struct pair *pair)
{
    add_findings(doc, view, pair, true);
}

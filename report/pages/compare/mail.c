#include "report/pages/compare/mail.h"

#include "report/machine.h"
#include "report/names.h"
#include "report/pages/compare/findings.h"
#include "report/pages/compare/notes.h"
#include "report/pages/compare/rows.h"
#include "report/render/text.h"
#include "results/meta.h"
#include "util/memory.h"
#include "util/text.h"

enum {
    SCREEN_LINES = 24,
    MOST_ROWS = 10,
    FEWEST_ROWS = 2,
    MAIL_SETTINGS = 3,
    LONGEST_SETTING = 60
};

static void add_side(struct document *doc, const struct compare_view *view, const struct pair *pair,
                     int side, unsigned shared)
{
    const double ghz = view->relative ? NAN : pair->ghz[side];
    const bool one_boot = side == NEW &&
                          pair->side[BASE].boots.count + pair->side[NEW].boots.count == 2 &&
                          setting_same_boot(pair_result(pair, BASE), pair_result(pair, NEW));
    document_note(doc, "%-5s %s%s%s", text_of("%s:", side_names[side]),
                  names_around("", machine_words(pair_result(pair, side), ~shared, NAN), ", "),
                  isnan(ghz) ? "" : text_of("%.2f GHz, ", ghz),
                  meta_is_imported(pair_result(pair, side)) ? "imported"
                  : one_boot                                ? "the same boot"
                                                            : words_boots(&pair->side[side]));
}

/* What changed beyond the lines of the sides. A long value gives way to its setting's name. */
static void add_settings(struct document *doc, const struct pair *pair)
{
    g_auto(auto_strings) changes = {0};
    for (size_t i = 0; i < pair->changes.count; i++) {
        const struct setting_change *change = &pair->changes.items[i];
        const char *words = words_setting(change);
        if (!machine_has_fact(change->key) && !change->follows)
            strings_add(&changes, strlen(words) > LONGEST_SETTING ? change->name : words);
    }
    if (changes.count)
        document_note(doc, "Changed: %s", names_short_list(&changes, MAIL_SETTINGS));
}

static void add_machine(struct document *doc, const struct compare_view *view,
                        const struct pair *pair)
{
    const unsigned shared = machine_shared_facts(pair_result(pair, BASE), pair_result(pair, NEW));
    const char *both = machine_words(pair_result(pair, BASE), shared, NAN);
    if (*both)
        document_note(doc, "%s", both);
    for (int side = 0; side < SIDES; side++)
        add_side(doc, view, pair, side, shared);
    add_settings(doc, pair);
}

static double size_of(const struct compared *row)
{
    return fmax(fabs(compared_decisive_percent(row).value), 0);
}

static int by_verdict_and_interest(const void *left, const void *right)
{
    const struct compared *a = *(const struct compared *const *)left,
                          *b = *(const struct compared *const *)right;
    return (int)a->verdict - (int)b->verdict
               ?: (size_of(a) < size_of(b)) - (size_of(a) > size_of(b));
}

/* The largest changes, each verdict in turn, so that a regression and a gain both show. */
static void keep_foremost(GPtrArray *rows, size_t most)
{
    size_t have[VERDICT_COUNT] = {0}, room[VERDICT_COUNT] = {0};
    for (size_t i = 0; i < rows->len; i++)
        have[((const struct compared *)rows->pdata[i])->verdict]++;
    for (size_t turn = 0, given = 0; given < MIN(rows->len, most); turn++) {
        const size_t verdict = turn % VERDICT_COUNT;
        const bool takes = room[verdict] < have[verdict];
        room[verdict] += takes, given += takes;
    }
    g_ptr_array_sort(rows, by_verdict_and_interest);
    guint kept = 0;
    for (size_t i = 0; i < rows->len; i++) {
        size_t *left = &room[((const struct compared *)rows->pdata[i])->verdict];
        if (*left)
            --*left, rows->pdata[kept++] = rows->pdata[i];
    }
    g_ptr_array_set_size(rows, (gint)kept);
}

static GPtrArray *rows_that(const GPtrArray *rows, bool (*test)(const struct compared *))
{
    GPtrArray *chosen = g_ptr_array_new();
    for (size_t i = 0; i < rows->len; i++)
        if (test(rows->pdata[i]))
            g_ptr_array_add(chosen, rows->pdata[i]);
    return chosen;
}

/* One path of each headline case: as programs call it. */
static bool is_headline(const struct compared *row)
{
    return row_has(row->row, TRAIT_HEADLINE) && row_is_by(row->row, "libc") &&
           !*names_variant(&row->row->key, AXIS_NONE);
}

static bool has_other_verdict(const struct compared *row)
{
    return row->verdict < VERDICT_SAME;
}

/* All rows that were asked for; else the largest changes, or if there is none, the headlines. */
static GPtrArray *choose_rows(const struct compare_view *view, const struct pair *pair, size_t most)
{
    g_autoptr(GPtrArray) all = rows_shown(view, pair);
    if (view->changed_only || selection_is_made(&view->comparison->options.selection) ||
        all->len <= most)
        return g_steal_pointer(&all);
    static bool (*const tests[])(const struct compared *) = {
        has_other_verdict, compared_has_changed, is_headline, compared_is_due};
    GPtrArray *chosen = rows_that(all, tests[0]);
    for (size_t i = 1; i < G_N_ELEMENTS(tests) && !chosen->len; i++) {
        g_ptr_array_unref(chosen);
        chosen = rows_that(all, tests[i]);
    }
    if (chosen->len > most)
        keep_foremost(chosen, most);
    return chosen;
}

static char *mail_with(const struct compare_view *view, size_t most_rows)
{
    const struct pair *pair = view->comparison->pairs;
    struct document doc = words_titled(view);
    add_machine(&doc, view, pair);
    g_autoptr(GPtrArray) rows = choose_rows(view, pair, most_rows);
    rows_add_narrow_table(&doc, view, pair, rows);
    const char *rest = rows_sum_up_rest(view, pair, rows);
    if (*rest)
        document_item(&doc, "%s", rest);
    findings_add_beyond_table(&doc, view, pair);
    notes_add_warnings(&doc, view);
    document_paragraph(&doc, "%s", words_verdict(view));
    char *text;
    FILE *out = memory_require(open_memstream(&text, &(size_t){0}));
    render_mail(out, &doc);
    document_free(&doc);
    return memory_require(fclose(out) == 0 ? text : NULL);
}

static size_t count_lines(const char *text)
{
    size_t lines = 0;
    for (; *text; text++)
        lines += *text == '\n';
    return lines;
}

/* Warnings are never cut, so the table takes what they leave of the screen. */
void mail_print(FILE *out, const struct compare_view *view)
{
    g_autofree char *text = mail_with(view, MOST_ROWS);
    for (size_t rows = MOST_ROWS - 1; rows >= FEWEST_ROWS && count_lines(text) > SCREEN_LINES;
         rows--) {
        g_free(text);
        text = mail_with(view, rows);
    }
    fputs(text, out);
}

#include "report/render/plain_table.h"

#include "util/memory.h"
#include "util/strings.h"
#include "util/text.h"

enum { GAP = 2, TIGHT_GAP = 1, NARROWEST_WRAP = 12, WIDEST_WORD = 36 };

/* One column, ready to print. Line 0 of `texts` is the title. */
struct laid_column {
    struct strings texts;
    size_t width;
    size_t least_width; /* without breaking a word */
    bool shown;
};

struct layout {
    const struct plain_style *style;
    const struct table *table;
    struct laid_column *columns;
    size_t gap;
    bool short_titles;
};

/* What stands left of the decimal point: signs and digits, or a word without its footnote. */
static size_t whole_width(const char *text)
{
    const char *digits = text + strspn(text, "≤≥≈<=>~+/-");
    if (g_ascii_isdigit(*digits))
        return text_width(text) - text_width(digits + strspn(digits, "0123456789"));
    return text_width(text) - text_width(strchrnul(text, '['));
}

static size_t longest_word(const char *text)
{
    g_auto(auto_strings) words = {0};
    strings_split(&words, text, " ");
    size_t longest = 0;
    for (size_t i = 0; i < words.count; i++)
        longest = MAX(longest, text_width(words.items[i]));

    return longest;
}

static void pad(char **text, size_t before, size_t after)
{
    g_autofree char *bare = *text;
    *text = g_strdup_printf("%*s%s%*s", (int)before, "", bare, (int)after, "");
}

static void align_points(struct strings *texts)
{
    size_t whole = 0, fraction = 0;
    for (size_t i = 1; i < texts->count; i++) {
        whole = MAX(whole, whole_width(texts->items[i]));
        fraction = MAX(fraction, text_width(texts->items[i]) - whole_width(texts->items[i]));
    }
    for (size_t i = 1; i < texts->count; i++) {
        const size_t own = whole_width(texts->items[i]);
        pad(&texts->items[i], whole - own, fraction - (text_width(texts->items[i]) - own));
    }
}

/* Appends the cells' details, or their flags, so that they start in one place. */
static void add_suffixes(const struct layout *layout, size_t index, bool flags)
{
    struct strings *texts = &layout->columns[index].texts;
    size_t width = 0;
    for (size_t row = 1; layout->table->columns[index].align == ALIGN_NUMBER && row < texts->count;
         row++)
        width = MAX(width, text_width(texts->items[row]));
    for (size_t row = 1; row < texts->count; row++) {
        const struct cell *cell = table_at(layout->table, row - 1, index);
        const char *suffix = flags ? cell->flags : cell->detail;
        g_autofree char *shown = plain_text(layout->style, suffix ?: "");
        const size_t gap = 1 + width - MIN(width, text_width(texts->items[row]));
        if (*shown)
            text_append(&texts->items[row], "%*s%s", (int)gap, "", shown);
    }
}

static void measure_column(struct laid_column *column, enum align align)
{
    size_t body = 0, word = longest_word(column->texts.items[0]);
    for (size_t i = 1; i < column->texts.count; i++) {
        body = MAX(body, text_width(column->texts.items[i]));
        if (align == ALIGN_LEFT)
            word = MAX(word, longest_word(column->texts.items[i]));
    }
    column->width = MAX(body, text_width(column->texts.items[0]));
    word = MIN(word, WIDEST_WORD);
    const size_t unbroken = MAX(word, align == ALIGN_LEFT ? NARROWEST_WRAP : body);
    column->least_width = MIN(column->width, unbroken);
    for (size_t i = 1; align == ALIGN_NUMBER && i < column->texts.count; i++)
        pad(&column->texts.items[i], 0, body - text_width(column->texts.items[i]));
}

static void lay_column(const struct layout *layout, size_t index)
{
    const struct table *table = layout->table;
    struct laid_column *column = &layout->columns[index];
    const char *short_title = layout->short_titles ? table->columns[index].short_title : NULL;
    strings_free(&column->texts);
    *APPEND(column->texts.items, column->texts.count) =
        plain_text(layout->style, short_title ?: table->columns[index].title);
    for (size_t row = 0; row < table_rows(table); row++)
        *APPEND(column->texts.items, column->texts.count) =
            plain_text(layout->style, table_at(table, row, index)->text);
    if (table->columns[index].align == ALIGN_NUMBER)
        align_points(&column->texts);
    add_suffixes(layout, index, false);
    add_suffixes(layout, index, true);
    measure_column(column, table->columns[index].align);
    column->shown = true;
}

static bool fits(const struct layout *layout, bool wrapped)
{
    size_t width = layout->style->table_indent;
    for (size_t i = 0; i < layout->table->column_count; i++) {
        const struct laid_column *column = &layout->columns[i];
        if (column->shown)
            width += layout->gap + (wrapped ? column->least_width : column->width);
    }
    return width <= layout->style->width + layout->gap;
}

/* Narrows the widest column that can wrap between words, or else the widest of all. */
static void narrow_to_fit(const struct layout *layout)
{
    while (!fits(layout, false)) {
        const bool between_words = fits(layout, true);
        struct laid_column *widest = NULL;
        for (size_t i = 0; i < layout->table->column_count; i++) {
            struct laid_column *column = &layout->columns[i];
            if (column->shown && column->width > (between_words ? column->least_width : 1) &&
                (!widest || column->width > widest->width))
                widest = column;
        }
        if (!widest)
            return;
        widest->width = MIN(widest->width - 1, layout->style->width);
        widest->least_width = MIN(widest->least_width, widest->width);
    }
}

/* A word that must be cut is cut after its last hyphen that fits. */
static size_t piece_length(const char *text, size_t width)
{
    const size_t length = plain_line_length(text, width);
    const char *hyphen = text[length] && text[length] != ' ' ? memrchr(text, '-', length) : NULL;
    return hyphen && hyphen > text ? (size_t)(hyphen - text) + 1 : length;
}

/* Prints what fits of a cell, and steps past it. `pending` spaces are printed only before text. */
static void put_piece(FILE *out, const struct layout *layout, size_t index, enum mark mark,
                      const char **rest, size_t *pending)
{
    const size_t width = layout->columns[index].width;
    g_autofree char *piece = g_strndup(*rest, piece_length(*rest, width));
    *rest += strlen(piece);
    *rest += strspn(*rest, " ");
    const size_t spare = width - MIN(width, text_width(piece));
    const size_t before =
        strspn(piece, " ") + (layout->table->columns[index].align == ALIGN_NUMBER ? spare : 0);
    const char *text = g_strstrip(piece);
    if (*text) {
        fprintf(out, "%*s%s%s%s", (int)(*pending + before), "", plain_mark_on(layout->style, mark),
                text, plain_mark_off(layout->style, mark));
        *pending = width - MIN(width, before + text_width(text)) + layout->gap;
    } else {
        *pending += width + layout->gap;
    }
}

static void put_row(FILE *out, const struct layout *layout, size_t row)
{
    const size_t count = layout->table->column_count;
    g_autofree const char **rests = g_new0(const char *, count);
    for (size_t i = 0; i < count; i++)
        rests[i] = layout->columns[i].texts.items[row];
    for (bool more = true; more; fputc('\n', out)) {
        size_t pending = layout->style->table_indent;
        more = false;
        for (size_t i = 0; i < count; i++) {
            if (!layout->columns[i].shown)
                continue;
            const enum mark mark = row ? table_at(layout->table, row - 1, i)->mark : MARK_NONE;
            put_piece(out, layout, i, mark, &rests[i], &pending);
            more = more || *rests[i];
        }
    }
}

static void put_rule(FILE *out, const struct layout *layout)
{
    size_t pending = layout->style->table_indent;
    fputs(plain_mark_on(layout->style, MARK_FAINT), out);
    for (size_t i = 0; i < layout->table->column_count; i++) {
        if (!layout->columns[i].shown)
            continue;
        fprintf(out, "%*s", (int)pending, "");
        for (size_t dash = 0; dash < layout->columns[i].width; dash++)
            fputc(layout->style->mail ? '=' : '-', out);
        pending = layout->gap;
    }
    fprintf(out, "%s\n", plain_mark_off(layout->style, MARK_FAINT));
}

static void put_shown_columns(FILE *out, const struct layout *layout)
{
    narrow_to_fit(layout);
    put_row(out, layout, 0);
    put_rule(out, layout);
    for (size_t row = 0; row < table_rows(layout->table); row++)
        put_row(out, layout, row + 1);
}

/* Each part repeats the key columns, and takes as many of the others as fit. */
static void put_in_parts(FILE *out, const struct layout *layout)
{
    const struct table *table = layout->table;
    for (size_t next = table->key_columns; next < table->column_count;) {
        for (size_t i = table->key_columns; i < table->column_count; i++)
            layout->columns[i].shown = false;
        for (size_t taken = 0; next < table->column_count; next++) {
            layout->columns[next].shown = !table->columns[next].optional;
            if (taken && !fits(layout, true)) {
                layout->columns[next].shown = false;
                break;
            }
            taken += layout->columns[next].shown;
        }
        put_shown_columns(out, layout);
        if (next < table->column_count)
            fputc('\n', out);
    }
}

/* Where the table is too wide otherwise, narrows the widest words that may break. */
static void allow_breaks(const struct layout *layout)
{
    for (size_t most = WIDEST_WORD; most >= NARROWEST_WRAP && !fits(layout, true); most--)
        for (size_t i = 0; i < layout->table->column_count; i++)
            if (layout->table->columns[i].breaks)
                layout->columns[i].least_width = MIN(layout->columns[i].least_width, most);
}

static bool is_widened_by_title(const struct laid_column *column)
{
    return column->texts.count > 1 && column->width > text_width(column->texts.items[1]);
}

/* With the short titles only if the full ones keep the table from fitting. */
static void lay_columns(struct layout *layout)
{
    const struct table *table = layout->table;
    bool widened = false;
    for (size_t i = 0; i < table->column_count; i++) {
        lay_column(layout, i);
        widened |= table->columns[i].short_title && is_widened_by_title(&layout->columns[i]);
    }
    layout->short_titles = widened && !fits(layout, true);
    for (size_t i = 0; layout->short_titles && i < table->column_count; i++)
        if (table->columns[i].short_title)
            lay_column(layout, i);
}

void plain_table(FILE *out, const struct plain_style *style, const struct table *table)
{
    const size_t count = table->column_count;
    struct layout layout = {style, table, g_new0(struct laid_column, count), GAP, false};
    lay_columns(&layout);
    for (size_t i = count; i-- > 0 && !fits(&layout, false);) {
        layout.columns[i].shown = !table->columns[i].optional;
        if (table->columns[i].goes_with_previous)
            layout.columns[i - 1].shown = layout.columns[i].shown;
    }
    if (!fits(&layout, true)) {
        layout.gap = TIGHT_GAP;
        allow_breaks(&layout);
        layout.gap = fits(&layout, true) ? TIGHT_GAP : GAP;
    }
    if (fits(&layout, true) || table->key_columns >= count)
        put_shown_columns(out, &layout);
    else
        put_in_parts(out, &layout);
    for (size_t i = 0; i < count; i++)
        strings_free(&layout.columns[i].texts);
    free(layout.columns);
}

#include "results/csv/write.h"

#include <csv.h>

#include "util/text.h"

static void put_plain(struct csv_writer *writer, const char *text)
{
    if (writer->in_line)
        putc_unlocked(',', writer->file);
    writer->in_line = true;
    while (*text)
        putc_unlocked(*text++, writer->file);
}

/* Text such as '=1 is guarded too, because the reader removes one ' from any text like it. */
bool csv_needs_guard(const char *text)
{
    const char first = text[strspn(text, "' \t\n")];
    return first && strchr("=+-@", first);
}

void csv_put_text(struct csv_writer *writer, const char *text)
{
    /* Most cells are names, which need no copy. */
    if (*text != '-' && !text[strspn(text, G_CSET_a_2_z G_CSET_DIGITS "-")]) {
        put_plain(writer, text);
        return;
    }
    g_autofree char *visible = text_printable_except(text, "\n\t");
    g_autofree char *safe = g_strconcat(csv_needs_guard(text) ? "'" : "", visible, NULL);
    /* Semicolons and tabs separate fields in some locales, and readers trim unquoted spaces. */
    const bool quoted = strpbrk(safe, ",\"\n;\t") || *safe == ' ' || g_str_has_suffix(safe, " ");
    put_plain(writer, quoted ? "" : safe);
    if (quoted)
        csv_fwrite(writer->file, safe, strlen(safe));
}

void csv_put_figure(struct csv_writer *writer, double figure)
{
    char buffer[CELL_SIZE];
    put_plain(writer, csv_figure_cell(figure, buffer));
}

void csv_put_names(struct csv_writer *writer, struct columns columns)
{
    for (size_t i = 0; i < columns.count; i++)
        csv_put_text(writer, columns.items[i].name);
}

void csv_put_cells(struct csv_writer *writer, struct columns columns, const void *item)
{
    for (size_t i = 0; i < columns.count; i++) {
        char buffer[CELL_SIZE];
        const char *cell = csv_cell(&columns.items[i], item, buffer);
        if (csv_is_number(&columns.items[i]) || columns.items[i].kind == COLUMN_WORD)
            put_plain(writer, cell);
        else
            csv_put_text(writer, cell);
    }
}

void csv_end_line(struct csv_writer *writer)
{
    putc_unlocked('\n', writer->file);
    writer->in_line = false;
}

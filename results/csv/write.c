#include "results/csv/write.h"

#include <csv.h>

#include "util/text.h"

static void begin_field(struct csv_writer *writer)
{
    if (writer->in_line)
        putc_unlocked(',', writer->file);
    writer->in_line = true;
}

static void put_plain(struct csv_writer *writer, const char *text)
{
    begin_field(writer);
    fputs_unlocked(text, writer->file);
}

/* Text such as '=1 is guarded too, because the reader removes one ' from any text like it. */
bool csv_needs_guard(const char *text)
{
    const char first = text[strspn(text, "' \t\n")];
    return first && strchr("=+-@", first);
}

/* Semicolons and tabs separate fields in some locales, and readers trim unquoted spaces. */
static bool needs_quotes(const char *text)
{
    return strpbrk(text, ",\"\n;\t") || text[0] == ' ' || g_str_has_suffix(text, " ");
}

/* With its guard, and with controls other than line feed and tab made visible. */
static char *safe_text(const char *text)
{
    GString *safe = g_string_new(csv_needs_guard(text) ? "'" : "");
    while (*text) {
        const size_t length = strcspn(text, "\n\t");
        g_autofree char *piece = g_strndup(text, length), *visible = text_printable(piece);
        g_string_append(safe, visible);
        text += length;
        if (*text)
            g_string_append_c(safe, *text++);
    }
    return g_string_free(safe, FALSE);
}

void csv_put_text(struct csv_writer *writer, const char *text)
{
    g_autofree char *safe = safe_text(text);
    begin_field(writer);
    if (needs_quotes(safe))
        csv_fwrite(writer->file, safe, strlen(safe));
    else
        fputs_unlocked(safe, writer->file);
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

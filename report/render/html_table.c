#include "report/render/html_table.h"

#include "report/render/xml.h"
#include "util/text.h"

/* In characters. Every column of figures has room for a sign after them. */
enum { LONGEST_NAME = 16, LONGEST_UNWRAPPED = 33, USUAL_ROOM = 1 };

static const char *suffix_of(const struct cell *cell)
{
    return text_of("%s%s%s", cell->detail ?: "", cell->detail && *cell->flags ? " " : "",
                   cell->flags);
}

/* Suffixes hang in padding that the heading has too, so the figures end where the heading does. */
static size_t room_of(const struct table *table, size_t column)
{
    size_t room = USUAL_ROOM;
    for (size_t row = 0; table->columns[column].align == ALIGN_NUMBER && row < table_rows(table);
         row++)
        room = MAX(room, text_width(suffix_of(table_at(table, row, column))));
    return room;
}

static void put_attributes(FILE *out, const char *class, const char *other_class, size_t room)
{
    if (*class || *other_class)
        fprintf(out, " class=\"%s%s%s\"", class, *class && *other_class ? " " : "", other_class);
    if (room > USUAL_ROOM)
        fprintf(out, " style=\"--room:%zu\"", room);
}

/* A browser breaks lines at spaces and hyphens only, which options and paths lack. */
static void put_breakable(FILE *out, const char *text)
{
    while (*text) {
        const size_t word = strcspn(text, "_=/,"), length = word + strspn(text + word, "_=/,");
        g_autofree char *piece = g_strndup(text, length);
        xml_put(out, piece);
        text += length;
        fputs(*text && *text != ' ' ? "<wbr>" : "", out);
    }
}

static void put_heading(FILE *out, const struct table_column *column, size_t room)
{
    fputs("<th scope=\"col\"", out);
    put_attributes(out, column->align == ALIGN_NUMBER ? "number" : "",
                   text_width(column->title) > LONGEST_NAME ? "long" : "", room);
    fputc('>', out);
    put_breakable(out, column->title);
    fputs("</th>", out);
}

static const char *class_of(const struct table_column *column, const struct cell *cell)
{
    if (column->align == ALIGN_NUMBER)
        return "number";
    const size_t length = strlen(cell->text);
    return length > LONGEST_UNWRAPPED ? "prose" : length > LONGEST_NAME ? "long" : "";
}

static void put_cell(FILE *out, const struct table_column *column, const struct cell *cell,
                     size_t room)
{
    fputs("<td", out);
    put_attributes(out, class_of(column, cell), html_table_mark_class(cell->mark), room);
    if (cell->rank)
        fprintf(out, " data-rank=\"%u\"", cell->rank);
    fputc('>', out);
    (strlen(cell->text) > LONGEST_NAME ? put_breakable : xml_put)(out, cell->text);
    if (cell->detail || *cell->flags) {
        fputs("<small> ", out);
        xml_put(out, suffix_of(cell));
        fputs("</small>", out);
    }
    fputs("</td>", out);
}

void html_table(FILE *out, const struct table *table)
{
    g_autofree size_t *rooms = g_new(size_t, table->column_count);
    fprintf(out, "<div class=\"frame\" tabindex=\"0\"><table data-keys=\"%zu\">\n<thead><tr>",
            table->key_columns);
    for (size_t i = 0; i < table->column_count; i++) {
        rooms[i] = room_of(table, i);
        put_heading(out, &table->columns[i], rooms[i]);
    }
    fputs("</tr></thead>\n<tbody>\n", out);
    for (size_t row = 0; row < table_rows(table); row++) {
        fputs("<tr>", out);
        for (size_t i = 0; i < table->column_count; i++)
            put_cell(out, &table->columns[i], table_at(table, row, i), rooms[i]);
        fputs("</tr>\n", out);
    }
    fputs("</tbody></table></div>\n", out);
}

#include "report/render/markdown.h"

#include "util/text.h"

/* Escapes no more than it must, since people also read and edit the source. */
static bool needs_backslash(const char *text, const char *at, bool starts_line)
{
    if (*at == '_')
        return at == text || !g_ascii_isalnum(at[-1]) || !g_ascii_isalnum(at[1]);
    if (starts_line && at == text && strchr("+-=", *at))
        return true;
    if (starts_line && at > text && at == text + strspn(text, "0123456789") && strchr(".)", *at))
        return at[1] == ' ' || !at[1];
    return strchr("\\`*[]|~#$", *at);
}

static void put_escaped(FILE *out, const char *raw, bool starts_line)
{
    g_autofree char *text = g_strstrip(text_printable(raw));
    for (const char *at = text; *at; at++) {
        if (strchr("<>&", *at))
            fputs(*at == '<' ? "&lt;" : *at == '>' ? "&gt;" : "&amp;", out);
        else
            fprintf(out, "%s%c", needs_backslash(text, at, starts_line) ? "\\" : "", *at);
    }
}

static void put_line(FILE *out, const char *start, const char *text)
{
    fputs(start, out);
    put_escaped(out, text, true);
    fputc('\n', out);
}

static void put_cell(FILE *out, const struct cell *cell)
{
    const bool strong = *cell->text && (cell->mark == MARK_BAD || cell->mark == MARK_NOTICE);
    fputs(strong ? " **" : " ", out);
    put_escaped(out, cell->text, false);
    fputs(strong ? "** " : " ", out);
    const char *const suffixes[] = {cell->detail ?: "", cell->flags};
    for (size_t i = 0; i < G_N_ELEMENTS(suffixes); i++) {
        put_escaped(out, suffixes[i], false);
        fputs(*suffixes[i] ? " " : "", out);
    }
    fputc('|', out);
}

static void put_table(FILE *out, const struct table *table)
{
    fputc('|', out);
    for (size_t i = 0; i < table->column_count; i++)
        put_cell(out, &(struct cell){.text = table->columns[i].title});
    fputs("\n|", out);
    for (size_t i = 0; i < table->column_count; i++)
        fputs(table->columns[i].align == ALIGN_NUMBER ? "--:|" : "---|", out);
    for (size_t row = 0; row < table_rows(table); row++) {
        fputs("\n|", out);
        for (size_t i = 0; i < table->column_count; i++)
            put_cell(out, table_at(table, row, i));
    }
    fputc('\n', out);
}

/* No text can close a fence that is longer than every run of backquotes in it. */
static void put_fence(FILE *out, const struct document *doc)
{
    size_t length = strlen("```");
    for (size_t i = 0; i < doc->block_count; i++)
        for (const char *at = doc->blocks[i].text; doc->blocks[i].kind == BLOCK_CODE && *at; at++)
            if (strspn(at, "`") >= length)
                length = strspn(at, "`") + 1;
    while (length--)
        fputc('`', out);
    fputc('\n', out);
}

static void put_code(FILE *out, const struct document *doc, size_t index)
{
    g_autofree char *shown = text_printable(doc->blocks[index].text);
    if (!document_block_continues(doc, index, -1))
        put_fence(out, doc);
    fprintf(out, "%s\n", shown);
    if (!document_block_continues(doc, index, 1))
        put_fence(out, doc);
}

static void put_plot(FILE *out, const struct plot *plot)
{
    fputs("![", out);
    put_escaped(out, plot_description(plot), false);
    fprintf(out, "](plot-%s.svg)\n", plot->name);
    if (*plot->caption)
        put_line(out, "\n", plot->caption);
}

static void put_document(FILE *out, const struct document *doc, bool with_plots)
{
    static const char *const starts[] = {[BLOCK_HEADING] = "## ",
                                         [BLOCK_SUBHEADING] = "### ",
                                         [BLOCK_PARAGRAPH] = "",
                                         [BLOCK_ITEM] = "- ",
                                         [BLOCK_NOTE] = "- "};
    bool begun = doc->title;
    if (doc->title)
        put_line(out, "# ", doc->title);
    for (size_t i = 0; i < doc->block_count; i++) {
        const struct block *block = &doc->blocks[i];
        if (block->kind == BLOCK_ATTACHMENT || (block->plot && !with_plots) ||
            !document_block_has_content(block))
            continue;
        if (begun && !(document_block_is_line(block) && document_block_continues(doc, i, -1)))
            fputc('\n', out);
        begun = true;
        if (block->table)
            put_table(out, block->table);
        else if (block->plot)
            put_plot(out, block->plot);
        else if (block->kind == BLOCK_CODE)
            put_code(out, doc, i);
        else if (block->kind <= BLOCK_NOTE)
            put_line(out, starts[block->kind], block->text);
    }
}

void render_markdown(FILE *out, const struct document *doc)
{
    put_document(out, doc, false);
}

void render_markdown_with_plots(FILE *out, const struct document *doc)
{
    put_document(out, doc, true);
}

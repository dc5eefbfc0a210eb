#include "report/document.h"

#include "util/memory.h"
#include "util/text.h"

static struct block *add_block(struct document *doc, enum block_kind kind, const char *text)
{
    *APPEND(doc->blocks, doc->block_count) = (struct block){kind, text, .mark = MARK_NONE};
    return &doc->blocks[doc->block_count - 1];
}

void document_title(struct document *doc, const char *format, ...)
{
    doc->title = INTERNED_ARGUMENTS(format);
}

void document_heading(struct document *doc, const char *format, ...)
{
    add_block(doc, BLOCK_HEADING, INTERNED_ARGUMENTS(format));
}

void document_subheading(struct document *doc, const char *format, ...)
{
    add_block(doc, BLOCK_SUBHEADING, INTERNED_ARGUMENTS(format));
}

struct block *document_paragraph(struct document *doc, const char *format, ...)
{
    return add_block(doc, BLOCK_PARAGRAPH, INTERNED_ARGUMENTS(format));
}

struct block *document_item(struct document *doc, const char *format, ...)
{
    return add_block(doc, BLOCK_ITEM, INTERNED_ARGUMENTS(format));
}

void document_note(struct document *doc, const char *format, ...)
{
    add_block(doc, BLOCK_NOTE, INTERNED_ARGUMENTS(format))->mark = MARK_FAINT;
}

void document_code(struct document *doc, const char *format, ...)
{
    add_block(doc, BLOCK_CODE, INTERNED_ARGUMENTS(format));
}

struct table *document_table(struct document *doc)
{
    struct table *table = g_new0(struct table, 1);
    table->key_columns = 1;
    add_block(doc, BLOCK_TABLE, NULL)->table = table;
    return table;
}

struct plot *document_plot(struct document *doc, enum plot_kind kind, const char *name,
                           const char *title, const char *caption)
{
    struct plot *plot = g_new(struct plot, 1);
    *plot = (struct plot){kind, text_intern(name), title, caption, "", "", .reference = NAN};
    add_block(doc, BLOCK_PLOT, NULL)->plot = plot;
    return plot;
}

void document_retitle_plot(struct document *doc, const char *title)
{
    for (size_t i = 0; title && i < doc->block_count; i++)
        if (doc->blocks[i].plot && document_block_has_content(&doc->blocks[i]))
            return plot_retitle(doc->blocks[i].plot, title);
}

void document_attach_csv(struct document *doc, const char *file_name, char *csv)
{
    add_block(doc, BLOCK_ATTACHMENT, file_name)->csv = csv;
}

void document_free(struct document *doc)
{
    for (size_t i = 0; i < doc->block_count; i++) {
        struct block *block = &doc->blocks[i];
        if (block->table)
            table_free(block->table);
        if (block->plot)
            plot_free(block->plot);
        free(block->csv);
    }
    g_free(doc->blocks);
    *doc = (struct document){0};
}

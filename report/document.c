#include "report/document.h"

#include "util/memory.h"
#include "util/text.h"

static struct block *add_block(struct document *doc, enum block_kind kind, char *text)
{
    struct block *block = APPEND(doc->blocks, doc->block_count);
    block->kind = kind;
    block->text = text;
    return block;
}

void document_title(struct document *doc, const char *format, ...)
{
    char *title = TEXT_OF_ARGUMENTS(format);
    free(doc->title);
    doc->title = title;
}

void document_heading(struct document *doc, const char *format, ...)
{
    add_block(doc, BLOCK_HEADING, TEXT_OF_ARGUMENTS(format));
}

void document_subheading(struct document *doc, const char *format, ...)
{
    add_block(doc, BLOCK_SUBHEADING, TEXT_OF_ARGUMENTS(format));
}

struct block *document_paragraph(struct document *doc, const char *format, ...)
{
    return add_block(doc, BLOCK_PARAGRAPH, TEXT_OF_ARGUMENTS(format));
}

struct block *document_item(struct document *doc, const char *format, ...)
{
    return add_block(doc, BLOCK_ITEM, TEXT_OF_ARGUMENTS(format));
}

void document_note(struct document *doc, const char *format, ...)
{
    add_block(doc, BLOCK_NOTE, TEXT_OF_ARGUMENTS(format))->mark = MARK_FAINT;
}

void document_code(struct document *doc, const char *format, ...)
{
    add_block(doc, BLOCK_CODE, TEXT_OF_ARGUMENTS(format));
}

struct table *document_table(struct document *doc)
{
    struct table *table = g_malloc0_n(1, sizeof *table);
    table->key_columns = 1;
    add_block(doc, BLOCK_TABLE, NULL)->table = table;
    return table;
}

struct plot *document_plot(struct document *doc, enum plot_kind kind, const char *name,
                           const char *title, const char *caption)
{
    struct plot *plot = g_malloc0_n(1, sizeof *plot);
    *plot = (struct plot){.kind = kind,
                          .name = g_strdup(name),
                          .title = g_strdup(title),
                          .caption = g_strdup(caption),
                          .value_label = "",
                          .x_label = "",
                          .reference = NAN};
    add_block(doc, BLOCK_PLOT, NULL)->plot = plot;
    return plot;
}

void document_attach_csv(struct document *doc, const char *file_name, const char *csv)
{
    add_block(doc, BLOCK_ATTACHMENT, g_strdup(csv))->file_name = g_strdup(file_name);
}

void document_free(struct document *doc)
{
    for (size_t i = 0; i < doc->block_count; i++) {
        struct block *block = &doc->blocks[i];
        if (block->table)
            table_free(block->table);
        if (block->plot)
            plot_free(block->plot);
        free(block->text);
        free(block->file_name);
    }
    free(doc->blocks);
    free(doc->title);
    *doc = (struct document){0};
}

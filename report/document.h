/*
 * What a command has to say, apart from its format. All text goes in raw, users' text too: the
 * renderers in report/render/ do all escaping, wrapping and fitting. There is no inline markup.
 *
 *     struct document doc = {0};
 *     document_title(&doc, "%s against %s", base, new);
 *     struct table *table = document_table(&doc);
 *     table_column(table, ALIGN_LEFT, "case");
 *     table_column(table, ALIGN_NUMBER, "ns");
 *     table_cell(table, "%s", name)->mark = MARK_BAD;    cells fill the rows in reading order
 *     table_estimate(table, row->figures.ns);
 *     render_text(stdout, &doc);
 *     document_free(&doc);
 */
#pragma once

#include <stdio.h>

#include "report/plot.h"
#include "report/table.h"

enum block_kind {
    BLOCK_HEADING,
    BLOCK_SUBHEADING,
    BLOCK_PARAGRAPH,
    BLOCK_ITEM,
    BLOCK_NOTE,
    BLOCK_CODE,
    BLOCK_TABLE,
    BLOCK_PLOT,
    BLOCK_ATTACHMENT
};

struct block {
    enum block_kind kind;
    const char *text; /* of an attachment, its file name */
    enum mark mark;
    char *csv;
    struct table *table;
    struct plot *plot;
};

/* Its text is interned. Zeroed means empty. */
struct document {
    const char *title; /* or NULL */
    struct block *blocks;
    size_t block_count;
};

void document_title(struct document *doc, const char *format, ...) G_GNUC_PRINTF(2, 3);
void document_heading(struct document *doc, const char *format, ...) G_GNUC_PRINTF(2, 3);
void document_subheading(struct document *doc, const char *format, ...) G_GNUC_PRINTF(2, 3);
/* These two return the block, to be marked; its address holds until the next block is added. */
struct block *document_paragraph(struct document *doc, const char *format, ...) G_GNUC_PRINTF(2, 3);
/* Items in a row make one list. */
struct block *document_item(struct document *doc, const char *format, ...) G_GNUC_PRINTF(2, 3);
/* A line of small print under a table. */
void document_note(struct document *doc, const char *format, ...) G_GNUC_PRINTF(2, 3);
/* One line of code; lines in a row make one block. */
void document_code(struct document *doc, const char *format, ...) G_GNUC_PRINTF(2, 3);
/* The address holds until document_free(). A table without cells is left out. */
struct table *document_table(struct document *doc);
/* The same holds for a plot without points. Its title and caption must last. */
struct plot *document_plot(struct document *doc, enum plot_kind kind, const char *name,
                           const char *title, const char *caption);
/* Gives the first plot that has points the user's title, unless that is NULL. */
void document_retitle_plot(struct document *doc, const char *title);
/* A CSV file that the page holds for download. The document takes `csv` over. */
void document_attach_csv(struct document *doc, const char *file_name, char *csv);
void document_free(struct document *doc);

/* False for tables and plots with nothing in them, and for a plot that the page leaves out. */
static inline bool document_block_has_content(const struct block *block)
{
    return block->table  ? table_rows(block->table) > 0
           : block->plot ? block->plot->point_count > 0 && !block->plot->is_files_only
                         : true;
}

/* Such blocks follow their like without a gap. */
static inline bool document_block_is_line(const struct block *block)
{
    return block->kind == BLOCK_ITEM || block->kind == BLOCK_NOTE || block->kind == BLOCK_CODE;
}

/* Whether the block `step` places from `index` is of the same kind, as in a list. */
static inline bool document_block_continues(const struct document *doc, size_t index, int step)
{
    const size_t other = index + step;
    return other < doc->block_count && doc->blocks[other].kind == doc->blocks[index].kind;
}

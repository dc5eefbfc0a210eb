/* What the renderers share among themselves. Commands use report/document.h. */
#ifndef REPORT_RENDER_RENDER_H
#define REPORT_RENDER_RENDER_H

#include "report/document.h"

/* In both files of a written report, by which a later one knows that it may replace them. */
#define GENERATOR_MARK "<!-- Written by vdsobench -->"

/* Plain text for a terminal or for mail. */
struct plain_style {
    size_t width;
    size_t table_indent;
    bool mail; /* ASCII only, and no line that git would take for a patch or a comment */
    bool colour;
};

/* A copy with nothing in it that `style` may not show. */
char *plain_text(const struct plain_style *style, const char *text);
/* The terminal columns that printable text takes. */
size_t text_width(const char *text);
/* The bytes of printable text that fill a line, broken at a space if there is one; never 0. */
size_t text_line_length(const char *text, size_t width);
/* The escape sequences around marked text; "" without colour. */
const char *plain_mark_on(const struct plain_style *style, enum mark mark);
const char *plain_mark_off(const struct plain_style *style, enum mark mark);
void plain_table(FILE *out, const struct plain_style *style, const struct table *table);

/* False for tables and plots with nothing in them. */
static inline bool block_has_content(const struct block *block)
{
    return block->table  ? table_rows(block->table) > 0
           : block->plot ? block->plot->point_count > 0
                         : true;
}

/* Such blocks follow their like without a gap. */
static inline bool block_is_line(const struct block *block)
{
    return block->kind == BLOCK_ITEM || block->kind == BLOCK_NOTE || block->kind == BLOCK_CODE;
}

/* Whether the block `step` places from `index` is of the same kind, as in a list. */
static inline bool block_continues(const struct document *doc, size_t index, int step)
{
    const size_t other = index + step;
    return other < doc->block_count && doc->blocks[other].kind == doc->blocks[index].kind;
}

/* Any text as a gnuplot string of at most `longest` columns, for the terminal that `png` names. */
void gnuplot_put_text(FILE *out, const char *text, size_t longest);
size_t gnuplot_text_width(const char *text, size_t longest);

/* report.md, which links the plots beside it. */
void render_markdown_file(FILE *out, const struct document *doc);
/* Embeds the plots that gnuplot has drawn in `folder`. False has set fail_message(). */
bool render_html(FILE *out, const struct document *doc, const char *folder);

#endif

#include "report/render/text.h"

#include <unistd.h>

#include "report/render/plain_table.h"

static void put_heading(FILE *out, const struct plain_style *style, const char *text)
{
    const char *bold = style->colour ? "\033[1m" : "";
    plain_put_wrapped(out, style, text,
                      (struct wrapping){"", "", bold, plain_mark_off(style, MARK_BAD), ""});
}

static void put_block(FILE *out, const struct plain_style *style, const struct block *block)
{
    const char *on = plain_mark_on(style, block->mark);
    const char *off = plain_mark_off(style, block->mark);
    if (block->kind == BLOCK_TABLE)
        plain_table(out, style, block->table);
    else if (block->kind == BLOCK_PARAGRAPH)
        plain_put_wrapped(out, style, block->text, (struct wrapping){"", "", on, off, ""});
    else if (block->kind == BLOCK_ITEM)
        plain_put_wrapped(out, style, block->text, (struct wrapping){"- ", "  ", on, off, ""});
    else if (block->kind == BLOCK_NOTE)
        plain_put_wrapped(out, style, block->text, (struct wrapping){"", "    ", on, off, ""});
    else if (block->kind == BLOCK_CODE)
        plain_put_wrapped(out, style, block->text,
                          (struct wrapping){"  ", "      ", "", "", " \\"});
    else
        put_heading(out, style, block->text);
}

static bool needs_gap(const struct block *before, const struct block *block)
{
    if (before->kind == BLOCK_HEADING || before->kind == BLOCK_SUBHEADING)
        return block->kind != BLOCK_ITEM && block->kind != BLOCK_PARAGRAPH &&
               block->kind != BLOCK_NOTE;
    return before->kind != block->kind || !document_block_is_line(block);
}

static void render_plain(FILE *out, const struct plain_style *style, const struct document *doc)
{
    static const struct block title = {.kind = BLOCK_HEADING};
    const struct block *before = doc->title ? &title : NULL;
    if (doc->title)
        put_heading(out, style, doc->title);
    for (size_t i = 0; i < doc->block_count; i++) {
        const struct block *block = &doc->blocks[i];
        if (block->kind == BLOCK_PLOT || block->kind == BLOCK_ATTACHMENT ||
            !document_block_has_content(block))
            continue;
        if (before && needs_gap(before, block))
            fputc('\n', out);
        put_block(out, style, block);
        before = block;
    }
}

static bool wants_colour(FILE *out)
{
    const char *no_colour = getenv("NO_COLOR");
    const char *terminal = getenv("TERM");
    return isatty(fileno(out)) && !(no_colour && *no_colour) &&
           !(terminal && g_str_equal(terminal, "dumb"));
}

void render_text(FILE *out, const struct document *doc)
{
    render_plain(out, &(struct plain_style){.width = 100, .colour = wants_colour(out)}, doc);
}

void render_mail(FILE *out, const struct document *doc)
{
    render_plain(out, &(struct plain_style){.width = 72, .table_indent = 1, .mail = true}, doc);
}

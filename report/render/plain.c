/* A document as plain text, for a terminal or for mail. */
#include <stdlib.h>
#include <unistd.h>

#include "report/render/render.h"
#include "util/memory.h"
#include "util/text.h"

static const struct {
    uint32_t first, last;
    size_t width;
} odd_widths[] = {
    {0x0300, 0x036f, 0},   {0x1100, 0x115f, 2},   {0x200b, 0x200f, 0}, {0x2e80, 0xa4cf, 2},
    {0xac00, 0xd7a3, 2},   {0xf900, 0xfaff, 2},   {0xfe00, 0xfe0f, 0}, {0xff00, 0xff60, 2},
    {0x1f300, 0x1faff, 2}, {0x20000, 0x3fffd, 2},
};

static const struct {
    const char *symbol, *ascii;
} transliterations[] = {
    {"±", "+/-"}, {"×", "x"},   {"→", "->"}, {"µ", "u"},  {"–", "-"}, {"—", "-"},  {"÷", "/"},
    {"·", "|"},   {"…", "..."}, {"≤", "<="}, {"≥", ">="}, {"−", "-"}, {"≠", "!="},
};

/* `git am` ends the message at the first three; the others are mangled in a mailbox or dropped. */
static const char *const unsafe_mail_starts[] = {"---", "diff -", "Index: ", "From ", "#", "-- "};

static const char *const mark_colours[] = {
    [MARK_NONE] = "",           [MARK_GOOD] = "\033[32m", [MARK_BAD] = "\033[1;31m",
    [MARK_NOTICE] = "\033[33m", [MARK_FAINT] = "\033[2m",
};

/* Steps over one character, and gives its width. */
static size_t next_width(const char **text)
{
    uint32_t c;
    const size_t length = text_decode(*text, &c);
    *text += length ? length : 1;
    for (size_t i = 0; i < G_N_ELEMENTS(odd_widths) && c >= odd_widths[i].first; i++)
        if (c <= odd_widths[i].last)
            return odd_widths[i].width;
    return 1;
}

size_t text_width(const char *text)
{
    size_t width = 0;
    while (*text)
        width += next_width(&text);
    return width;
}

size_t text_line_length(const char *text, size_t width)
{
    const char *space = NULL;
    const char *end = text;
    for (size_t used = 0; *end;) {
        const char *next = end;
        /* A figure stays with its margin. */
        if (*end == ' ' && end > text && !g_str_has_prefix(end, " ±") &&
            !g_str_has_prefix(end, " +/-"))
            space = end;
        used += next_width(&next);
        if (used > width && end > text)
            return (size_t)((space ? space : end) - text);
        end = next;
    }
    return (size_t)(end - text);
}

static void put_ascii(FILE *out, const char *text, uint32_t c)
{
    for (size_t i = 0; c >= 0x80 && i < G_N_ELEMENTS(transliterations); i++) {
        if (g_str_has_prefix(text, transliterations[i].symbol)) {
            fputs(transliterations[i].ascii, out);
            return;
        }
    }
    fprintf(out, c < 0x80 ? "%c" : c <= 0xffff ? "\\u%04x" : "\\U%08x", (unsigned)c);
}

char *plain_text(const struct plain_style *style, const char *text)
{
    char *shown = text_printable(text);
    if (!style->mail)
        return shown;
    char *ascii = NULL;
    size_t size;
    FILE *out = memory_require(open_memstream(&ascii, &size));
    for (const char *rest = shown; *rest;) {
        uint32_t c;
        const size_t length = text_decode(rest, &c);
        put_ascii(out, rest, c);
        rest += length;
    }
    free(shown);
    return memory_require(fclose(out) == 0 ? ascii : NULL);
}

const char *plain_mark_on(const struct plain_style *style, enum mark mark)
{
    return style->colour ? mark_colours[mark] : "";
}

const char *plain_mark_off(const struct plain_style *style, enum mark mark)
{
    return style->colour && mark != MARK_NONE ? "\033[0m" : "";
}

static bool is_unsafe_in_mail(const char *line)
{
    for (size_t i = 0; i < G_N_ELEMENTS(unsafe_mail_starts); i++)
        if (g_str_has_prefix(line, unsafe_mail_starts[i]))
            return true;
    return false;
}

struct wrapping {
    const char *first, *later; /* what starts the lines */
    const char *on, *off;
    const char *continued; /* what ends each but the last */
};

static void put_wrapped(FILE *out, const struct plain_style *style, const char *text,
                        struct wrapping how)
{
    char *shown = plain_text(style, text);
    const char *rest = shown;
    const char *start = how.first;
    do {
        if (style->mail && !*start && is_unsafe_in_mail(rest))
            start = " ";
        const size_t room = style->width - strlen(start) - strlen(how.continued);
        size_t length = text_line_length(rest, room);
        while (length && rest[length - 1] == ' ')
            length--;
        fprintf(out, "%s%s%.*s%s", start, how.on, (int)length, rest, how.off);
        rest += length + strspn(rest + length, " ");
        fprintf(out, "%s\n", *rest ? how.continued : "");
        start = how.later;
    } while (*rest);
    free(shown);
}

static void put_heading(FILE *out, const struct plain_style *style, const char *text)
{
    const char *bold = style->colour ? "\033[1m" : "";
    put_wrapped(out, style, text,
                (struct wrapping){"", "", bold, plain_mark_off(style, MARK_BAD), ""});
}

static void put_block(FILE *out, const struct plain_style *style, const struct block *block)
{
    const char *on = plain_mark_on(style, block->mark);
    const char *off = plain_mark_off(style, block->mark);
    if (block->kind == BLOCK_TABLE)
        plain_table(out, style, block->table);
    else if (block->kind == BLOCK_PARAGRAPH)
        put_wrapped(out, style, block->text, (struct wrapping){"", "", on, off, ""});
    else if (block->kind == BLOCK_ITEM)
        put_wrapped(out, style, block->text, (struct wrapping){"- ", "  ", on, off, ""});
    else if (block->kind == BLOCK_NOTE)
        put_wrapped(out, style, block->text, (struct wrapping){"", "    ", on, off, ""});
    else if (block->kind == BLOCK_CODE)
        put_wrapped(out, style, block->text, (struct wrapping){"  ", "      ", "", "", " \\"});
    else
        put_heading(out, style, block->text);
}

static bool needs_gap(const struct block *before, const struct block *block)
{
    if (before->kind == BLOCK_HEADING || before->kind == BLOCK_SUBHEADING)
        return block->kind != BLOCK_ITEM && block->kind != BLOCK_PARAGRAPH;
    return before->kind != block->kind || !block_is_line(block);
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
            !block_has_content(block))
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

#include "report/render/plot_text.h"

#include "util/text.h"

/* Latin, Greek, Cyrillic, punctuation, arrows and operators. */
static bool is_in_font(uint32_t c)
{
    return c < 0x250 || (c >= 0x391 && c <= 0x3c9 && c != 0x3a2) || (c >= 0x400 && c < 0x500) ||
           (c >= 0x2010 && c <= 0x2027) || (c >= 0x2190 && c < 0x2300);
}

/* gnuplot's PNG terminal draws a character that no font has as a box over the whole plot. */
static char *shown_text(const char *raw, bool png)
{
    char *text = text_printable(raw), *shown = g_strdup("");
    uint32_t c;
    size_t length;
    for (const char *at = text; *at; at += length) {
        length = text_decode(at, &c);
        if (png && !is_in_font(c))
            text_append(&shown, "\\u%04x", (unsigned)c);
        else
            text_append(&shown, "%.*s", (int)length, at);
    }
    free(text);
    return shown;
}

/* Too long a label loses its middle, since those of a series often differ at the end. */
static char *shortened(const char *raw, size_t longest, bool png)
{
    char *text = shown_text(raw, png);
    if (text_width(text) <= longest)
        return text;
    const char *tail = text + strlen(text) - longest / 2;
    int head = (int)(longest / 2 - 1);
    while ((*tail & 0xc0) == 0x80)
        tail++;
    while ((text[head] & 0xc0) == 0x80)
        head--;
    char *cut = g_strdup_printf("%.*s…%s", head, text, tail);
    free(text);
    return cut;
}

size_t plot_text_width(const char *text, size_t longest)
{
    char *shown = shortened(text, longest, true);
    const size_t width = text_width(shown);
    free(shown);
    return width;
}

/*
 * Octal escapes are resolved after backquotes and macros, so nothing in them runs. An invisible
 * word joiner breaks up what the terminals would pass on as markup: &#x, ]]> and \U+.
 */
static void put_quoted(FILE *out, const char *text)
{
    fputc('"', out);
    for (const char *at = text; *at; at++) {
        if (strchr("\"\\`@", *at))
            fprintf(out, *at < 0100 ? "\\%04o" : "\\%03o", *at);
        else
            fputc(*at, out);
        if (g_str_has_prefix(at, "&#") || g_str_has_prefix(at, "]>") || g_str_has_prefix(at, "\\U"))
            fputs("\u2060", out);
    }
    fputc('"', out);
}

void plot_text_put(FILE *out, const char *text, size_t longest)
{
    char *png = shortened(text, longest, true), *svg = shortened(text, longest, false);
    fputs("(png ? ", out);
    put_quoted(out, png);
    fputs(" : ", out);
    put_quoted(out, svg);
    fputc(')', out);
    free(png);
    free(svg);
}

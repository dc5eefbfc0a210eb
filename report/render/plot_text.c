#include "report/render/plot_text.h"

#include "util/text.h"

/* Latin, Greek, Cyrillic, punctuation, arrows and operators. */
static bool is_in_font(gunichar c)
{
    return c < 0x250 || (c >= 0x391 && c <= 0x3c9 && c != 0x3a2) || (c >= 0x400 && c < 0x500) ||
           (c >= 0x2010 && c <= 0x2027) || (c >= 0x2190 && c < 0x2300);
}

/* gnuplot's PNG terminal draws a character that no font has as a box over the whole plot. */
static GString *shown_text(const char *raw, bool png)
{
    g_autofree char *text = text_printable(raw);
    GString *shown = g_string_new("");
    for (const char *at = text; *at; at = g_utf8_next_char(at)) {
        const gunichar c = g_utf8_get_char(at);
        if (png && !is_in_font(c))
            g_string_append_printf(shown, "\\u%04x", c);
        else
            g_string_append_unichar(shown, c);
    }
    return shown;
}

/* Too long a label loses its middle, since the labels of a series often differ at the end. */
static char *shortened(const char *raw, size_t longest, bool png)
{
    g_autoptr(GString) shown = shown_text(raw, png);
    const char *text = shown->str;
    if (text_width(text) <= longest)
        return g_strdup(text);
    const char *head_end = g_utf8_prev_char(text + longest / 2);
    const char *tail = g_utf8_find_next_char(text + shown->len - longest / 2 - 1, NULL);
    return g_strdup_printf("%.*s…%s", (int)(head_end - text), text, tail);
}

size_t plot_text_width(const char *text, size_t longest)
{
    g_autofree char *shown = shortened(text, longest, true);
    return text_width(shown);
}

/*
 * gnuplot resolves octal escapes after backquotes and macros, so an escaped one does not run. An
 * invisible word joiner breaks up what the terminals would pass on as markup: &#x, ]]> and \U+.
 */
static void put_quoted(FILE *out, const char *text)
{
    fputc('"', out);
    for (const char *at = text; *at; at++) {
        if (strchr("\"\\`@", *at))
            fprintf(out, *at < 0100 ? "\\%04o" : "\\%03o", *at);
        else
            fputc(*at, out);
        if (text_starts_with(at, "&#") || text_starts_with(at, "]>") || text_starts_with(at, "\\U"))
            fputs("\u2060", out);
    }
    fputc('"', out);
}

void plot_text_put(FILE *out, const char *text, size_t longest)
{
    g_autofree char *png = shortened(text, longest, true), *svg = shortened(text, longest, false);
    fputs("(png ? ", out);
    put_quoted(out, png);
    fputs(" : ", out);
    put_quoted(out, svg);
    fputc(')', out);
}

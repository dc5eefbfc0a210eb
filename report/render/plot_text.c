#include "report/render/plot_text.h"

#include <math.h>

#include "util/text.h"

/* Latin, Greek, Cyrillic, punctuation, arrows and operators. */
static bool is_in_font(gunichar c)
{
    return c < 0x250 || (c >= 0x391 && c <= 0x3c9 && c != 0x3a2) || (c >= 0x400 && c < 0x500) ||
           (c >= 0x2010 && c <= 0x2027) || (c >= 0x2190 && c < 0x2300);
}

/* gnuplot's PNG terminal draws a character that no font has as a box over the whole plot. */
static char *shown_text(const char *raw, bool png)
{
    g_autofree char *text = text_printable(raw);
    GString *shown = g_string_new("");
    for (const char *at = text; *at; at = g_utf8_next_char(at)) {
        const gunichar c = g_utf8_get_char(at);
        /* XML has no place for the last two characters of the first plane. */
        if ((png && !is_in_font(c)) || c == 0xfffe || c == 0xffff)
            g_string_append_printf(shown, "\\u%04x", c);
        else
            g_string_append_unichar(shown, c);
    }
    return g_string_free(shown, false);
}

/* Roughly, in DejaVu Sans, as a share of the type's size. */
static double character_width(const char *at)
{
    static const struct {
        const char *characters;
        double width;
    } classes[] = {{"ijlIJ'", 0.29},     {" .,:;|/\\", 0.33}, {"ftr-()[]!", 0.39},
                   {"cszL*\"_`?", 0.54}, {"mMW%@", 0.98},     {"w+<>=~#^&", 0.84}};
    if (*at & 0x80)
        return 0.84 * (double)text_character_width(at);
    for (size_t i = 0; i < G_N_ELEMENTS(classes); i++)
        if (strchr(classes[i].characters, *at))
            return classes[i].width;
    return g_ascii_isupper(*at) ? 0.72 : 0.635;
}

static double width_of(const char *shown, int type)
{
    double width = 0;
    for (const char *at = shown; *at; at = g_utf8_next_char(at))
        width += character_width(at);
    return width * type;
}

/* Too long a text loses its middle. A checksum keeps it apart from one that differs only there. */
static const char *shortened(const char *raw, int type, double room, bool png)
{
    g_autofree char *text = shown_text(raw, png);
    if (width_of(text, type) <= room)
        return text_intern(text);
    const char *head_end = text, *tail = text + strlen(text);
    g_autofree char *sum = g_compute_checksum_for_string(G_CHECKSUM_SHA256, raw, -1);
    const char *gap = text_of("…%.6s…", sum);
    double left = (room - width_of(gap, type)) / type;
    for (bool at_head = true; head_end < tail; at_head = !at_head) {
        const char *next = at_head ? head_end : g_utf8_prev_char(tail);
        if ((left -= character_width(next)) < 0)
            break;
        head_end = at_head ? g_utf8_next_char(next) : head_end;
        tail = at_head ? tail : next;
    }
    return text_of("%.*s%s%s", (int)(head_end - text), text, gap, tail);
}

struct plot_text plot_text_of(const char *raw, int type, double room)
{
    const char *svg = shortened(raw, type, room, false), *png = shortened(raw, type, room, true);
    return (struct plot_text){svg, png, fmax(width_of(svg, type), width_of(png, type))};
}

/* A line ends at a space; in a word that fills it, after a dash or the like; or else anywhere. */
static const char *line_end(const char *text, int type, double room)
{
    const char *space = NULL, *joint = NULL;
    for (const char *at = text; *at; at = g_utf8_next_char(at)) {
        g_autofree char *character = g_utf8_substring(at, 0, 1),
                        *shown = shown_text(character, true);
        space = *at == ' ' && at > text ? at : space;
        if ((room -= width_of(shown, type)) < 0 && at > text)
            return space ?: joint ?: at;
        joint = strchr("-+_/,=", *at) ? at + 1 : joint;
    }
    return text + strlen(text);
}

struct plot_lines plot_text_wrap(const char *raw, int type, double room)
{
    g_autofree char *text = text_printable(raw);
    struct plot_lines lines = {0};
    for (const char *at = text; *at; lines.count++) {
        const char *end =
            lines.count + 1 < PLOT_MOST_LINES ? line_end(at, type, room) : at + strlen(at);
        g_autofree char *line = g_strndup(at, end - at);
        /* The half pixel is for rounding. */
        lines.items[lines.count] = plot_text_of(line, type, room + 0.5);
        lines.width = fmax(lines.width, lines.items[lines.count].width);
        at = end + strspn(end, " ");
    }
    return lines;
}

/*
 * gnuplot resolves octal escapes after backquotes and macros, so an escaped one does not run. An
 * invisible word joiner breaks up what the terminals would pass on as markup: &#x, ]]> and \U+.
 */
const char *plot_text_quoted(const char *shown)
{
    g_autoptr(GString) quoted = g_string_new("\"");
    for (const char *at = shown; *at; at++) {
        if (strchr("\"\\`@", *at))
            g_string_append_printf(quoted, *at < 0100 ? "\\%04o" : "\\%03o", *at);
        else if (*at == '\n')
            g_string_append(quoted, "\\n");
        else
            g_string_append_c(quoted, *at);
        if (text_starts_with(at, "&#") || text_starts_with(at, "]>") || text_starts_with(at, "\\U"))
            g_string_append(quoted, "\u2060");
    }
    return text_intern(g_string_append_c(quoted, '"')->str);
}

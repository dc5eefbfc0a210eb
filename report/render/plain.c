#include "report/render/plain.h"

#include "util/text.h"

static const struct {
    const char *symbol, *ascii;
} transliterations[] = {
    {"±", "+/-"}, {"×", "x"},   {"→", "->"}, {"µ", "u"},  {"–", "-"}, {"—", "-"},  {"÷", "/"},
    {"·", "|"},   {"…", "..."}, {"≤", "<="}, {"≥", ">="}, {"−", "-"}, {"≠", "!="}, {"≈", "~"},
};

/* `git am` ends the message at the first three; the others are mangled in a mailbox or dropped. */
static const char *const unsafe_mail_starts[] = {"From:",   "Subject:", "Date:", "---", "diff -",
                                                 "Index: ", "From ",    "#",     "-- "};

static const char *const mark_colours[] = {
    [MARK_NONE] = "",           [MARK_GOOD] = "\033[32m", [MARK_BAD] = "\033[1;31m",
    [MARK_NOTICE] = "\033[33m", [MARK_FAINT] = "\033[2m",
};

size_t plain_line_length(const char *text, size_t width)
{
    const char *space = NULL;
    const char *end = text;
    for (size_t used = 0; *end;) {

        /* No break between a figure and its ± part. */
        if (*end == ' ' && end > text && !text_starts_with(end, " ±") &&
            !text_starts_with(end, " +/-"))
            space = end;
        used += text_character_width(end);
        if (used > width && end > text)
            return (size_t)((space ? space : end) - text);
        end = g_utf8_next_char(end);
    }
    return (size_t)(end - text);
}

static void append_ascii(GString *ascii, const char *text)
{
    const gunichar c = g_utf8_get_char(text);
    for (size_t i = 0; c >= 0x80 && i < G_N_ELEMENTS(transliterations); i++) {
        if (text_starts_with(text, transliterations[i].symbol)) {
            g_string_append(ascii, transliterations[i].ascii);
            return;
        }
    }
    g_string_append_printf(ascii, c < 0x80 ? "%c" : c <= 0xffff ? "\\u%04x" : "\\U%08x", c);
}

char *plain_text(const struct plain_style *style, const char *text)
{
    g_autofree char *shown = text_printable(text);
    if (!style->mail)
        return g_steal_pointer(&shown);
    GString *ascii = g_string_new("");
    for (const char *at = shown; *at; at = g_utf8_next_char(at))
        append_ascii(ascii, at);
    return g_string_free(ascii, FALSE);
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
        if (text_starts_with(line, unsafe_mail_starts[i]))
            return true;
    return false;
}

void plain_put_wrapped(FILE *out, const struct plain_style *style, const char *text,
                       struct wrapping how)
{
    g_autofree char *shown = plain_text(style, text);
    const char *rest = shown;
    const char *start = how.first;
    do {
        if (style->mail && !*start && is_unsafe_in_mail(rest))
            start = " ";
        const size_t room = style->width - strlen(start) - strlen(how.continued);
        size_t length = plain_line_length(rest, room);
        while (length && rest[length - 1] == ' ')
            length--;
        fprintf(out, "%s%s%.*s%s", start, how.on, (int)length, rest, how.off);
        rest += length + strspn(rest + length, " ");
        fprintf(out, "%s\n", *rest ? how.continued : "");
        start = how.later;
    } while (*rest);
}

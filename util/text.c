#include "util/text.h"

#include <math.h>

const char *text_of(const char *format, ...)
{
    return INTERNED_ARGUMENTS(format);
}

void text_append(char **text, const char *format, ...)
{
    g_autofree char *head = *text, *tail = TEXT_OF_ARGUMENTS(format);
    *text = g_strconcat(head ?: "", tail, NULL);
}

void text_add(char **text, const char *separator, const char *format, ...)
{
    g_autofree char *item = TEXT_OF_ARGUMENTS(format);
    text_append(text, "%s%s", *text && **text ? separator : "", item);
}

int text_index(const char *const *names, const char *name)
{
    for (int i = 0; names[i]; i++)
        if (g_str_equal(names[i], name))
            return i;
    return -1;
}

char *text_join(const char *const *names, const char *separator)
{
    return g_strjoinv(separator, (char **)names);
}

/* Not g_intern_string(), which leaks its table each time it grows, as LeakSanitizer reports. */
static const char *shared_copy(const char *text)
{
    static GMutex mutex;
    static GStringChunk *texts;
    g_mutex_lock(&mutex);
    texts = texts ?: g_string_chunk_new(4096);
    const char *copy = g_string_chunk_insert_const(texts, text);
    g_mutex_unlock(&mutex);
    return copy;
}

/* A thread remembers recent texts, so that it seldom needs the lock. */
const char *text_intern(const char *text)
{
    static _Thread_local const char *recent[512];
    if (!text)
        return NULL;
    const char **slot = &recent[g_str_hash(text) % G_N_ELEMENTS(recent)];
    if (!*slot || !g_str_equal(*slot, text))
        *slot = shared_copy(text);
    return *slot;
}

char *text_lower(char *text)
{
    for (char *c = text; *c; c++)
        *c = g_ascii_tolower(*c);
    return text;
}

const char *text_last_line(const char *text)
{
    const char *newline = strrchr(text, '\n');
    return newline ? newline + 1 : text;
}

size_t text_decode(const char *text, uint32_t *code_point)
{
    const gunichar character = g_utf8_get_char_validated(text, -1);
    const bool valid = g_unichar_validate(character);
    *code_point = valid ? character : (uint8_t)*text;
    return valid ? (size_t)(g_utf8_next_char(text) - text) : 0;
}

/* C0 and C1 controls, and the characters that break lines or reorder the text around them. */
static bool is_control(uint32_t c)
{
    return g_unichar_iscntrl(c) || (c >= 0x2028 && c <= 0x202e) || (c >= 0x2066 && c <= 0x2069) ||
           c == 0xfffe || c == 0xffff;
}

char *text_printable_except(const char *text, const char *kept)
{
    const char *start = text;
    while (g_ascii_isprint(*text))
        text++;
    if (!*text)
        return g_strdup(start);
    GString *shown = g_string_new_len(start, text - start);
    while (*text) {
        uint32_t c;
        const size_t length = text_decode(text, &c);
        if (length && (!is_control(c) || strchr(kept, *text)))
            g_string_append_unichar(shown, c);
        else if (c == '\n' || c == '\t' || c == '\r')
            g_string_append(shown, c == '\n' ? "\\n" : c == '\t' ? "\\t" : "\\r");
        else
            g_string_append_printf(shown, length > 1 ? "\\u%04x" : "\\x%02x", (unsigned)c);
        text += length ?: 1;
    }
    return g_string_free(shown, FALSE);
}

char *text_printable(const char *text)
{
    return text_printable_except(text, "");
}

size_t text_character_width(const char *text)
{
    const gunichar c = g_utf8_get_char(text);
    return c < 0x80 ? 1 : g_unichar_iszerowidth(c) ? 0 : g_unichar_iswide(c) ? 2 : 1;
}

size_t text_width(const char *text)
{
    size_t width = 0;
    for (; *text; text = g_utf8_next_char(text))
        width += text_character_width(text);
    return width;
}

char *text_shell_word(const char *text)
{
    const bool plain = !text[strspn(text, G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "+,-./:=_")];
    return plain && *text ? g_strdup(text) : g_shell_quote(text);
}

bool text_to_double(const char *text, double *value)
{
    if (!*text || text[strspn(text, "0123456789+-.eE")])
        return false;
    char *end;
    *value = g_ascii_strtod(text, &end);
    return !*end && isfinite(*value);
}

bool text_to_uint64(const char *text, uint64_t *value)
{
    return g_ascii_string_to_unsigned(text, 10, 0, UINT64_MAX, value, NULL);
}

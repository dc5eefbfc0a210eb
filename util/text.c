#include "util/text.h"

#include <ctype.h>
#include <errno.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

void strings_add(struct strings *list, const char *text)
{
    *APPEND(list->items, list->count) = xstrdup(text);
}

void strings_split(struct strings *list, const char *text, const char *separators)
{
    char *copy = xstrdup(text);
    char *rest = copy;
    for (char *piece; (piece = strsep(&rest, separators));) {
        piece = trim(piece);
        if (*piece)
            strings_add(list, piece);
    }
    free(copy);
}

bool strings_contain(const struct strings *list, const char *text)
{
    for (size_t i = 0; i < list->count; i++)
        if (equal(list->items[i], text))
            return true;
    return false;
}

static int by_version_order(const void *a, const void *b)
{
    return strverscmp(*(char *const *)a, *(char *const *)b);
}

void strings_sort(struct strings *list)
{
    if (list->count)
        qsort(list->items, list->count, sizeof(char *), by_version_order);
}

char *strings_join(const struct strings *list, const char *separator)
{
    size_t size = 1;
    for (size_t i = 0; i < list->count; i++)
        size += strlen(list->items[i]) + strlen(separator);
    char *joined = xcalloc(size, 1);
    char *end = joined;
    for (size_t i = 0; i < list->count; i++)
        end = stpcpy(stpcpy(end, i ? separator : ""), list->items[i]);
    return joined;
}

void strings_free(struct strings *list)
{
    for (size_t i = 0; i < list->count; i++)
        free(list->items[i]);
    free(list->items);
    *list = (struct strings){0};
}

bool ends_with(const char *text, const char *suffix)
{
    const size_t length = strlen(text);
    return length >= strlen(suffix) && equal(text + length - strlen(suffix), suffix);
}

char *trim(char *text)
{
    while (isspace((unsigned char)*text))
        text++;
    size_t length = strlen(text);
    while (length && isspace((unsigned char)text[length - 1]))
        text[--length] = '\0';
    return text;
}

void append_text(char **text, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    char *tail = xvasprintf(format, arguments);
    va_end(arguments);
    const size_t length = *text ? strlen(*text) : 0;
    const size_t added = strlen(tail) + 1;
    *text = xreallocarray(*text, length + added, 1);
    memcpy(*text + length, tail, added);
    free(tail);
}

int name_index(const char *const *names, const char *name)
{
    for (int i = 0; names[i]; i++)
        if (equal(names[i], name))
            return i;
    return -1;
}

char *names_join(const char *const *names, const char *separator)
{
    char *joined = xstrdup("");
    for (size_t i = 0; names[i]; i++)
        append_text(&joined, "%s%s", i ? separator : "", names[i]);
    return joined;
}

size_t utf8_decode(const char *text, uint32_t *code_point)
{
    static const uint32_t smallest[] = {0, 0, 0x80, 0x800, 0x10000};
    const uint8_t *bytes = (const uint8_t *)text;
    const uint8_t lead = bytes[0];
    *code_point = lead;
    if (lead < 0x80)
        return 1;
    if (lead < 0xc0 || lead >= 0xf8)
        return 0;
    const size_t length = lead < 0xe0 ? 2 : lead < 0xf0 ? 3 : 4;
    uint32_t value = lead & (0xffU >> (length + 1));
    for (size_t i = 1; i < length; i++) {
        if ((bytes[i] & 0xc0) != 0x80)
            return 0;
        value = value << 6 | (bytes[i] & 0x3fU);
    }
    if (value < smallest[length] || value > 0x10ffff || (value >= 0xd800 && value <= 0xdfff))
        return 0;
    *code_point = value;
    return length;
}

/* C0 and C1 controls, and the characters that break lines or reorder the text around them. */
static bool is_control(uint32_t c)
{
    return c < 0x20 || (c >= 0x7f && c < 0xa0) || (c >= 0x2028 && c <= 0x202e) ||
           (c >= 0x2066 && c <= 0x2069) || c == 0xfffe || c == 0xffff;
}

char *printable(const char *text)
{
    char *copy = xcalloc(strlen(text) + 1, sizeof("\\xff") - 1);
    char *end = copy;
    while (*text) {
        uint32_t c;
        const size_t length = utf8_decode(text, &c);
        if (length && !is_control(c))
            end = mempcpy(end, text, length);
        else if (c == '\n' || c == '\t' || c == '\r')
            end = stpcpy(end, c == '\n' ? "\\n" : c == '\t' ? "\\t" : "\\r");
        else
            end += sprintf(end, length > 1 ? "\\u%04x" : "\\x%02x", (unsigned)c);
        text += length ? length : 1;
    }
    return copy;
}

bool parse_double(const char *text, double *value)
{
    if (!*text || text[strspn(text, "0123456789+-.eE")])
        return false;
    char *end;
    *value = strtod(text, &end);
    return !*end && isfinite(*value);
}

bool parse_uint64(const char *text, uint64_t *value)
{
    if (!isdigit((unsigned char)*text))
        return false;
    char *end;
    errno = 0;
    *value = strtoull(text, &end, 10);
    return !*end && errno == 0;
}

#include "util/strings.h"

#include "util/memory.h"
#include "util/text.h"

void strings_add(struct strings *list, const char *text)
{
    *APPEND(list->items, list->count) = g_strdup(text);
}

void strings_add_printf(struct strings *list, const char *format, ...)
{
    *APPEND(list->items, list->count) = TEXT_OF_ARGUMENTS(format);
}

/* The list's length when the text is not in it. */
static size_t position_of(const struct strings *list, const char *text)
{
    size_t i = 0;
    while (i < list->count && !g_str_equal(list->items[i], text))
        i++;
    return i;
}

size_t strings_add_once(struct strings *list, const char *text)
{
    const size_t position = position_of(list, text);
    if (position == list->count)
        strings_add(list, text);
    return position;
}

void strings_split(struct strings *list, const char *text, const char *separators)
{
    g_auto(GStrv) pieces = g_strsplit_set(text, separators, 0);
    for (char **piece = pieces; *piece; piece++)
        if (*g_strstrip(*piece))
            strings_add(list, *piece);
}

bool strings_contain(const struct strings *list, const char *text)
{
    return position_of(list, text) < list->count;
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
    GString *joined = g_string_new("");
    for (size_t i = 0; i < list->count; i++)
        g_string_append_printf(joined, "%s%s", i ? separator : "", list->items[i]);
    return g_string_free(joined, FALSE);
}

const char *const *strings_vector(struct strings *list)
{
    list->items = memory_grow(list->items, list->count, sizeof *list->items);
    return (const char *const *)list->items;
}

void strings_free(struct strings *list)
{
    for (size_t i = 0; i < list->count; i++)
        g_free(list->items[i]);
    g_free(list->items);
    *list = (struct strings){0};
}

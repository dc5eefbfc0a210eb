#include "results/import/warnings.h"

#include "util/text.h"

static void free_lines(void *lines)
{
    g_array_unref(lines);
}

void warnings_add(struct import_warnings *warnings, size_t line, const char *format, ...)
{
    g_autofree char *text = TEXT_OF_ARGUMENTS(format);
    if (!warnings->lines)
        warnings->lines = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, free_lines);
    GArray *lines = g_hash_table_lookup(warnings->lines, text);
    if (!lines) {
        lines = g_array_new(FALSE, FALSE, sizeof line);
        g_hash_table_insert(warnings->lines, g_steal_pointer(&text), lines);
    }
    g_array_append_val(lines, line);
}

static int compare_numbers(const void *a, const void *b)
{
    const size_t first = *(const size_t *)a, second = *(const size_t *)b;
    return (first > second) - (first < second);
}

static int compare_first_lines(const void *a, const void *b, void *table)
{
    const GArray *first = g_hash_table_lookup(table, a), *second = g_hash_table_lookup(table, b);
    return compare_numbers(first->data, second->data) ?: strcmp(a, b);
}

/* " (also 5-9, 12)" for the sorted lines after the first. */
static char *further_lines(const GArray *lines)
{
    GString *list = g_string_new("");
    const size_t *number = &g_array_index(lines, size_t, 0), *const end = number + lines->len;
    for (const size_t first = *number; number < end && *number == first;)
        number++;
    for (; number < end; number++) {
        const size_t start = *number;
        while (number + 1 < end && number[1] <= *number + 1)
            number++;
        g_string_append_printf(list, "%s%zu", list->len ? ", " : " (also ", start);
        if (*number > start)
            g_string_append_printf(list, "-%zu", *number);
    }
    return g_string_free(g_string_append(list, list->len ? ")" : ""), FALSE);
}

void warnings_finish(struct import_warnings *warnings, const char *name, struct strings *messages)
{
    g_autoptr(GHashTable) table = g_steal_pointer(&warnings->lines);
    GList *texts = table ? g_hash_table_get_keys(table) : NULL;
    for (const GList *text = texts; text; text = text->next)
        g_array_sort(g_hash_table_lookup(table, text->data), compare_numbers);
    texts = g_list_sort_with_data(texts, compare_first_lines, table);
    for (const GList *text = texts; text; text = text->next) {
        const GArray *lines = g_hash_table_lookup(table, text->data);
        g_autofree char *further = further_lines(lines);
        strings_add_printf(messages, "%s:%zu: %s%s", name, g_array_index(lines, size_t, 0),
                           (const char *)text->data, further);
    }
    g_list_free(texts);
}

/* A list of strings with its length. */
#pragma once

#include <glib.h>
#include <stdbool.h>

/* Owns its items. Zeroed means empty; `g_auto(auto_strings) list = {0}` frees itself. */
typedef struct strings {
    char **items;
    size_t count;
} auto_strings;

void strings_add(struct strings *list, const char *text);
void strings_add_printf(struct strings *list, const char *format, ...) G_GNUC_PRINTF(2, 3);
/* Adds `text` unless the list has it, and gives its position. A linear search. */
size_t strings_add_once(struct strings *list, const char *text);
/* Adds the pieces of `text` between any of `separators`, trimmed; empty ones are dropped. */
void strings_split(struct strings *list, const char *text, const char *separators);
bool strings_contain(const struct strings *list, const char *text);
/* Numbers within the strings sort by value. */
void strings_sort(struct strings *list);
char *strings_join(const struct strings *list, const char *separator);
/* The items ended by NULL, as for an argv; valid until the list changes. */
const char *const *strings_vector(struct strings *list);
void strings_free(struct strings *list);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(auto_strings, strings_free)

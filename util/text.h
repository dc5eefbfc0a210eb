/* Strings, lists of strings and strict numbers. The program never leaves the C locale. */
#ifndef UTIL_TEXT_H
#define UTIL_TEXT_H

#include <stdbool.h>
#include <stdint.h>
#include <string.h>

#include "util/alloc.h"

/* Owns its items. Zeroed means empty. */
struct strings {
    char **items;
    size_t count;
};

void strings_add(struct strings *list, const char *text);
/* Adds the pieces of `text` between any of `separators`, trimmed; empty ones are dropped. */
void strings_split(struct strings *list, const char *text, const char *separators);
bool strings_contain(const struct strings *list, const char *text);
void strings_sort(struct strings *list);
char *strings_join(const struct strings *list, const char *separator);
void strings_free(struct strings *list);

static inline bool equal(const char *a, const char *b)
{
    return strcmp(a, b) == 0;
}

static inline bool starts_with(const char *text, const char *prefix)
{
    return strncmp(text, prefix, strlen(prefix)) == 0;
}

bool ends_with(const char *text, const char *suffix);
/* Cuts trailing white space in place, and points past the leading. */
char *trim(char *text);
/* Extends the allocated string *text, which may be NULL. */
void append_text(char **text, const char *format, ...) PRINTF_LIKE(2, 3);

/* The position of `name` among NULL-terminated `names`, or -1. */
int name_index(const char *const *names, const char *name);
char *names_join(const char *const *names, const char *separator);

/* The bytes of the valid UTF-8 character at `text`, or 0. */
size_t utf8_decode(const char *text, uint32_t *code_point);
/* A copy fit for a terminal: controls and invalid UTF-8 become \n, \x1b and the like. */
char *printable(const char *text);

/* Both take the whole of `text`, in decimal; parse_double() refuses nan and inf. */
bool parse_double(const char *text, double *value);
bool parse_uint64(const char *text, uint64_t *value);

#endif

/* Text for terminals and shells, and strict numbers. The program never leaves the C locale. */
#pragma once

#include <glib.h>
#include <stdbool.h>
#include <stdint.h>
#include <string.h>

/* Formats the variable arguments of the function that it stands in; the result is allocated. */
#define TEXT_OF_ARGUMENTS(format)                                                                  \
    ({                                                                                             \
        va_list arguments;                                                                         \
        va_start(arguments, format);                                                               \
        char *formatted = g_strdup_vprintf(format, arguments);                                     \
        va_end(arguments);                                                                         \
        formatted;                                                                                 \
    })

/* The same, interned. */
#define INTERNED_ARGUMENTS(format)                                                                 \
    ({                                                                                             \
        g_autofree char *owned = TEXT_OF_ARGUMENTS(format);                                        \
        text_intern(owned);                                                                        \
    })

/* A formatted phrase that needs no freeing: it is interned, and lasts as long as the program. */
const char *text_of(const char *format, ...) G_GNUC_PRINTF(1, 2);
/* Extends the short allocated string *text, which may be NULL. Long text belongs in a GString. */
void text_append(char **text, const char *format, ...) G_GNUC_PRINTF(2, 3);
/* The same, with `separator` in between unless *text is still empty. */
void text_add(char **text, const char *separator, const char *format, ...) G_GNUC_PRINTF(3, 4);

/* For scanning loops: g_str_has_prefix() measures the whole of `text` at every call. */
static inline bool text_starts_with(const char *text, const char *prefix)
{
    return strncmp(text, prefix, strlen(prefix)) == 0;
}

/* The position of `name` among NULL-terminated `names`, or -1. */
int text_index(const char *const *names, const char *name);
char *text_join(const char *const *names, const char *separator);

/* A copy that lasts as long as the program. Equal texts share one copy; NULL stays NULL. */
const char *text_intern(const char *text);
/* Changes the ASCII letters in place, and returns `text`. */
char *text_lower(char *text);
/* Points into `text`, past its last newline. */
const char *text_last_line(const char *text);

/* The bytes of the valid UTF-8 character at `text`, or 0. */
size_t text_decode(const char *text, uint32_t *code_point);
/* A copy fit for a terminal: controls and invalid UTF-8 become \n, \x1b and the like. */
char *text_printable(const char *text);
/* The same, but the ASCII controls in `kept` stay. */
char *text_printable_except(const char *text, const char *kept);
/* The terminal columns that printable text takes. */
size_t text_width(const char *text);
/* The same for its first character. */
size_t text_character_width(const char *text);
/* A copy that a shell reads as one word, quoted only where it must be. */
char *text_shell_word(const char *text);

/* Both take the whole of `text`, in decimal; text_to_double() refuses nan and inf. */
bool text_to_double(const char *text, double *value);
bool text_to_uint64(const char *text, uint64_t *value);

/* Allocation that cannot fail: running out of memory ends the program with exit status 2. */
#ifndef UTIL_ALLOC_H
#define UTIL_ALLOC_H

#include <stdarg.h>
#include <stddef.h>

#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))
#define PRINTF_LIKE(string, first) __attribute__((format(printf, string, first)))

/* Returns `pointer`, or ends the program if it is NULL: for other libraries' allocations. */
void *allocated(void *pointer) __attribute__((returns_nonnull));

void *xcalloc(size_t count, size_t size) __attribute__((returns_nonnull));
void *xreallocarray(void *items, size_t count, size_t size) __attribute__((returns_nonnull));
char *xstrdup(const char *text) __attribute__((returns_nonnull));
char *xstrndup(const char *text, size_t length) __attribute__((returns_nonnull));
char *xasprintf(const char *format, ...) PRINTF_LIKE(1, 2) __attribute__((returns_nonnull));
char *xvasprintf(const char *format, va_list arguments) PRINTF_LIKE(1, 0);

/* Makes room for one zeroed item after `count` in an array that only this function has sized. */
void *grow_by_one(void *items, size_t count, size_t size) __attribute__((returns_nonnull));

/* Appends a zeroed item, in amortised constant time, and gives its address. */
#define APPEND(items, count)                                                                       \
    ((items) = grow_by_one((items), (count), sizeof(__typeof__(*(items)))), &(items)[(count)++])

#endif

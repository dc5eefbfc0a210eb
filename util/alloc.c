#include "util/alloc.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "util/fail.h"

void *allocated(void *pointer)
{
    if (pointer)
        return pointer;
    fputs("vdsobench: out of memory\n", stderr);
    exit(EXIT_TROUBLE);
}

void *xcalloc(size_t count, size_t size)
{
    return allocated(calloc(count ? count : 1, size));
}

void *xreallocarray(void *items, size_t count, size_t size)
{
    return allocated(reallocarray(items, count ? count : 1, size));
}

char *xstrdup(const char *text)
{
    return allocated(strdup(text));
}

char *xstrndup(const char *text, size_t length)
{
    return allocated(strndup(text, length));
}

char *xvasprintf(const char *format, va_list arguments)
{
    char *text = NULL;
    return allocated(vasprintf(&text, format, arguments) < 0 ? NULL : text);
}

char *xasprintf(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    char *text = xvasprintf(format, arguments);
    va_end(arguments);
    return text;
}

void *grow_by_one(void *items, size_t count, size_t size)
{
    /* The capacity is the next power of two, so it need not be stored. */
    if ((count & (count - 1)) == 0)
        items = xreallocarray(items, count ? 2 * count : 1, size);
    memset((char *)items + count * size, 0, size);
    return items;
}

#include "util/memory.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "util/fail.h"

static _Noreturn void exit_exhausted(void)
{
    fputs("vdsobench: out of memory\n", stderr);
    exit(EXIT_TROUBLE);
}

static void on_glib_error(const char *domain, GLogLevelFlags level, const char *text, void *unused)
{
    (void)domain, (void)level, (void)text, (void)unused;
    exit_exhausted();
}

void memory_exit_when_exhausted(void)
{
    g_log_set_handler("GLib", G_LOG_LEVEL_ERROR | G_LOG_FLAG_FATAL, on_glib_error, NULL);
}

void *memory_require(void *pointer)
{
    if (!pointer)
        exit_exhausted();
    return pointer;
}

void *memory_grow(void *items, size_t count, size_t size)
{
    /* The capacity is the next power of two, so it need not be stored. */
    if ((count & (count - 1)) == 0)
        items = g_realloc_n(items, count ? 2 * count : 1, size);
    memset((char *)items + count * size, 0, size);
    return items;
}

/* What GLib's allocation lacks: typed growing arrays, and an exit status when memory runs out. */
#pragma once

#include <glib.h>

/* From now on, a failed allocation in GLib ends the program with `status`, not a signal. */
void memory_exit_when_exhausted(int status);
/* Returns `pointer`, or ends the program likewise if it is NULL: for other libraries' memory. */
void *memory_require(void *pointer) __attribute__((returns_nonnull));

/* Makes room for one zeroed item after `count` in an array that only this function has sized. */
void *memory_grow(void *items, size_t count, size_t size) __attribute__((returns_nonnull));

/* Appends a zeroed item, in amortised constant time, and gives its address. */
#define APPEND(items, count)                                                                       \
    ((items) = memory_grow((items), (count), sizeof(__typeof__(*(items)))), &(items)[(count)++])

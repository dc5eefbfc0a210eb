/* Takes cache lines out of every cache. */
#pragma once

#include <stddef.h>

/* `count` lines that lie `step` bytes apart. Returns 0 once they are gone. */
static inline long flush_lines(const char *first, size_t step, long count)
{
    for (long i = 0; i < count; i++)
#if defined(__aarch64__)
        __asm__ volatile("dc civac, %0" : : "r"(first + i * step) : "memory");
    __asm__ volatile("dsb sy" : : : "memory");
#else
        __asm__ volatile("clflush %0" : : "m"(first[i * step]) : "memory");
    __asm__ volatile("mfence" : : : "memory");
#endif
    return 0;
}

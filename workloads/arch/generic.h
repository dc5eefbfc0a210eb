/* Any other CPU: no inline path, a system call as the timer, and witnesses in plain C. */
#pragma once

#include <errno.h>
#include <stdint.h>

#define ARCH_HAS_INLINE_SYSCALL false
#define ARCH_COUNTER_NAME ""

#define ARCH_NO_OP "nop"
#define ARCH_JUMP ""  /* no mnemonic is common to all, so the predictor is not swept */
#define ARCH_FENCE "" /* so a call can overlap the work of a working set */

/* The empty asm hides the value, so that the compiler must emit each operation. */
#define ARCH_ADD(sum, term) __asm__ volatile("" : "=r"(sum) : "0"((sum) + (term)))
#define ARCH_MULTIPLY(product, factor)                                                             \
    __asm__ volatile("" : "=r"(product) : "0"((product) * (factor)))

/* A counter that stands still is never chosen as the timer. */
static inline uint64_t arch_counter(void)
{
    return 0;
}

static inline long arch_syscall(long number, long first, long second, long third)
{
    (void)number, (void)first, (void)second, (void)third;
    return -ENOSYS;
}

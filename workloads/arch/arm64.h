#pragma once

#include <stdint.h>

#define ARCH_HAS_INLINE_SYSCALL true
#define ARCH_COUNTER_NAME "cntvct"

#define ARCH_NO_OP "nop"
#define ARCH_JUMP "b 1f"
#define ARCH_FENCE "dsb nshld; isb"
#define ARCH_ADD(sum, term) __asm__ volatile("add %0, %0, %1" : "+r"(sum) : "r"(term))
#define ARCH_MULTIPLY(product, factor)                                                             \
    __asm__ volatile("mul %0, %0, %1" : "+r"(product) : "r"(factor))

/* The counter may be read early or late unless an isb stands on each side. */
static inline uint64_t arch_counter(void)
{
    uint64_t ticks;
    __asm__ volatile("isb; mrs %0, cntvct_el0; isb" : "=r"(ticks) : : "memory");
    return ticks;
}

/* The number goes in x8; x0 is both the first argument and the result. */
static inline long arch_syscall(long number, long first, long second, long third)
{
    register long x8 __asm__("x8") = number;
    register long x0 __asm__("x0") = first;
    register long x1 __asm__("x1") = second;
    register long x2 __asm__("x2") = third;
    __asm__ volatile("svc #0" : "+r"(x0) : "r"(x8), "r"(x1), "r"(x2) : "memory");
    return x0;
}

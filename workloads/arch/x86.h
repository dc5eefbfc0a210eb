#pragma once

#include <stdint.h>

#define ARCH_HAS_INLINE_SYSCALL true
#define ARCH_COUNTER_NAME "tsc"

/* Three bytes long, since some cores treat runs of the one-byte form specially. */
#define ARCH_NO_OP ".byte 0x0f, 0x1f, 0x00"
#define ARCH_JUMP "jmp 1f"
#define ARCH_FENCE "lfence"
#define ARCH_ADD(sum, term) __asm__ volatile("add %1, %0" : "+r"(sum) : "r"(term) : "cc")
#define ARCH_MULTIPLY(product, factor)                                                             \
    __asm__ volatile("imul %1, %0" : "+r"(product) : "r"(factor) : "cc")

/* The first lfence waits for earlier instructions; the second holds back later ones. */
static inline uint64_t arch_counter(void)
{
    uint32_t low, high;
    __asm__ volatile("lfence; rdtsc; lfence" : "=a"(low), "=d"(high) : : "memory");
    return (uint64_t)high << 32 | low;
}

#ifdef __x86_64__
#define ARCH_HAS_LEGACY_ENTRIES true
#define ARCH_VSYSCALL_PAGE 0xffffffffff600000U

/* The instruction keeps the return address in rcx and the flags in r11. */
static inline long arch_syscall(long number, long first, long second, long third)
{
    __asm__ volatile("syscall"
                     : "+a"(number)
                     : "D"(first), "S"(second), "d"(third)
                     : "rcx", "r11", "memory");
    return number;
}

/* Kernels before 4.17 zero r8 to r11 on this path. The result has 32 bits. */
static inline long arch_int80(long number)
{
    __asm__ volatile("int $0x80" : "+a"(number) : : "r8", "r9", "r10", "r11", "memory");
    return (int32_t)number;
}
#else
static inline long arch_syscall(long number, long first, long second, long third)
{
    __asm__ volatile("int $0x80" : "+a"(number) : "b"(first), "c"(second), "d"(third) : "memory");
    return number;
}
#endif

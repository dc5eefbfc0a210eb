/*
 * What differs by CPU:
 *
 *   arch_syscall()       the bare system call instruction; an error is returned as -errno
 *   ARCH_VDSO_CALL       calls a vDSO function of the given type; an error is returned as -errno
 *   arch_int80()         x86-64's legacy gate, which takes i386 numbers
 *   arch_counter()       the architectural counter, read in order with the code around it
 *   ARCH_ADD, _MULTIPLY  one register-to-register instruction, for the witnesses
 *   ARCH_NO_OP           the same, as assembly text
 *   ARCH_FENCE           later instructions wait until earlier loads are done, as assembly text
 *   ARCH_JUMP            a jump to the next label "1", as assembly text
 */
#pragma once

#include <errno.h>
#include <stdbool.h>

#if defined(ARCH_FORCE_GENERIC)
#include "workloads/arch/generic.h"
#elif defined(__x86_64__) || defined(__i386__)
#include "workloads/arch/x86.h"
#elif defined(__aarch64__)
#include "workloads/arch/arm64.h"
#else
#include "workloads/arch/generic.h"
#endif

#ifdef __powerpc__
#include "workloads/arch/powerpc.h"
#else
#define ARCH_VDSO_CALL(type, entry, ...) ((type)(entry))(__VA_ARGS__)
#endif

#ifndef ARCH_HAS_LEGACY_ENTRIES
#define ARCH_HAS_LEGACY_ENTRIES false
#define ARCH_VSYSCALL_PAGE 0

static inline long arch_int80(long number)
{
    (void)number;
    return -ENOSYS;
}
#endif

/* powerpc's vDSO fails as its system calls do: with a positive errno, and cr0.SO set. */
#pragma once

#ifdef __powerpc64__
#define POWERPC_PUSH_FRAME "stdu 1, -400(1)"
#else
#define POWERPC_PUSH_FRAME "stwu 1, -400(1)"
#endif

/*
 * C cannot see that flag, so the call is in assembly. The compiler then takes the caller for a
 * leaf, which may keep registers in the 288 bytes below its stack pointer: the frame passes over
 * those, and leaves the callee its 112 bytes of linkage.
 */
static inline long arch_vdso_call(void *entry, long first, long second, long third, long fourth,
                                  long fifth)
{
    register void *r12 __asm__("r12") = entry;
    register long r3 __asm__("r3") = first;
    register long r4 __asm__("r4") = second;
    register long r5 __asm__("r5") = third;
    register long r6 __asm__("r6") = fourth;
    register long r7 __asm__("r7") = fifth;
    __asm__ volatile("mtctr 12; " POWERPC_PUSH_FRAME
                     "; bctrl; addi 1, 1, 400; bns+ 1f; neg 3, 3; 1:"
                     : "+r"(r3), "+r"(r4), "+r"(r5), "+r"(r6), "+r"(r7), "+r"(r12)
                     :
                     : "r0", "r8", "r9", "r10", "r11", "cr0", "cr1", "cr5", "cr6", "cr7", "xer",
                       "ctr", "lr", "memory");
    return r3;
}

#define POWERPC_CALL(entry, a, b, c, d, e, ...)                                                    \
    arch_vdso_call(entry, (long)(a), (long)(b), (long)(c), (long)(d), (long)(e))
#define ARCH_VDSO_CALL(type, entry, ...) POWERPC_CALL(entry, __VA_ARGS__, 0, 0, 0, 0, 0)

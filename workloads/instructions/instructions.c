/* Single instructions whose cost a hypervisor, or a mitigation's microcode, decides. */
#include <errno.h>
#include <sys/auxv.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "workloads/check/check.h"

#if defined(__x86_64__) || defined(__i386__)
#include <cpuid.h>

enum { HAS_X86_INSTRUCTIONS = true };
enum { FEATURE_RDRAND = 30, FEATURE_HYPERVISOR = 31, GET_CPUID_MODE = 0x1011 };

static bool has_feature(unsigned bit)
{
    unsigned eax, ebx, ecx, edx;
    return __get_cpuid(1, &eax, &ebx, &ecx, &edx) && ecx >> bit & 1;
}

/* Leaf 0, which a hypervisor answers from a table. It gives the highest leaf. */
static inline long ask_cpuid(void)
{
    unsigned eax = 0, ebx, ecx = 0, edx;
    __asm__ volatile("cpuid" : "+a"(eax), "=b"(ebx), "+c"(ecx), "=d"(edx));
    return eax != 0;
}

/* CPUID faulting comes before a VM exit. Whoever turned it on answers in a SIGSEGV handler. */
static enum crossing cpuid_crossing(void)
{
#ifdef SYS_arch_prctl
    if (syscall(SYS_arch_prctl, GET_CPUID_MODE, 0L) == 0)
        return CROSSING_FAULT;
#endif
    return has_feature(FEATURE_HYPERVISOR) ? CROSSING_VMEXIT : CROSSING_NONE;
}

/* The stack's is a writable data segment, as the one that the kernel's mitigation names. */
static void store_selector(uint16_t *selector)
{
    __asm__("mov %%ss, %0" : "=r"(*selector));
}

/* Only the form with a memory operand is documented to clear the CPU's buffers. */
static inline long verify_segment(const uint16_t *selector)
{
    bool is_writable;
    __asm__ volatile("verw %1" : "=@ccz"(is_writable) : "m"(*selector));
    return is_writable;
}

static bool has_generator(void)
{
    return has_feature(FEATURE_RDRAND);
}

static inline bool try_generator(void)
{
    unsigned long value;
    bool is_valid;
    __asm__ volatile("rdrand %0" : "=r"(value), "=@ccc"(is_valid));
    return is_valid;
}
#define NO_GENERATOR "this CPU has no rdrand, or it is switched off"

#else
enum { HAS_X86_INSTRUCTIONS = false };

static inline long ask_cpuid(void)
{
    return -ENOSYS;
}

static enum crossing cpuid_crossing(void)
{
    return CROSSING_UNKNOWN;
}

static void store_selector(uint16_t *selector)
{
    *selector = 0;
}

static inline long verify_segment(const uint16_t *selector)
{
    (void)selector;
    return -ENOSYS;
}

#ifdef __aarch64__
static bool has_generator(void)
{
    enum { HAS_RNG = 1 << 16 };
    return getauxval(AT_HWCAP2) & HAS_RNG;
}

/* RNDR, by its number, which needs no assembler option. A failure sets the zero flag. */
static inline bool try_generator(void)
{
    uint64_t value, is_valid;
    __asm__ volatile("mrs %0, s3_3_c2_c4_0; cset %1, ne" : "=r"(value), "=r"(is_valid) : : "cc");
    return is_valid;
}
#define NO_GENERATOR "this CPU has no RNDR, arm64's counterpart of rdrand"

#else
static bool has_generator(void)
{
    return false;
}

static inline bool try_generator(void)
{
    return false;
}
#define NO_GENERATOR "only x86 and arm64 workers have this instruction"
#endif
#endif

/* A generator may be drained for a moment, so programs try again, and so does one operation. */
static inline long draw_random(void)
{
    enum { MOST_TRIES = 100 };
    for (int i = 0; i < MOST_TRIES; i++)
        if (try_generator())
            return true;
    return -EAGAIN;
}

TIMED_LOOP(cpuid_loop, ask_cpuid())
TIMED_LOOP(verw_loop, verify_segment(call->state))
TIMED_LOOP(rdrand_loop, draw_random())

static struct obstacle require_x86(struct call *call)
{
    (void)call;
    return HAS_X86_INSTRUCTIONS
               ? NO_OBSTACLE
               : (struct obstacle){REASON_NO_PATH, "only x86 has this instruction"};
}

static struct obstacle choose_segment(struct call *call)
{
    static _Thread_local uint16_t selector;
    store_selector(&selector);
    call->state = &selector;
    return require_x86(call);
}

static struct obstacle require_generator(struct call *call)
{
    (void)call;
    return has_generator() ? NO_OBSTACLE : (struct obstacle){REASON_NOT_IN_KERNEL, NO_GENERATOR};
}

static bool is_true(const struct call *call, long result)
{
    (void)call;
    return result == 1;
}

static const struct check_spec checks = {.checks = CHECK_LIST(&check_bare_result)};

#define INSTRUCTION(loop, prepare)                                                                 \
    .loops = {[PATH_INLINE] = (loop)}, .set_up = (prepare), .is_right = is_true, .checks = &checks

static const struct workload cpuid = {INSTRUCTION(cpuid_loop, require_x86),
                                      .crossing_here = cpuid_crossing};
static const struct workload verw = {INSTRUCTION(verw_loop, choose_segment)};
static const struct workload rdrand = {INSTRUCTION(rdrand_loop, require_generator)};

static const struct workload_case cases[] = {
    {"cpuid", &cpuid, 0, {.suite = SUITE_CROSSINGS}},
    {"verw", &verw, 0, {SUITE_CROSSINGS, .crossing = CROSSING_NONE}},
    {"rdrand", &rdrand, 0, {SUITE_CROSSINGS, .crossing = CROSSING_NONE}},
    {0},
};

const struct family instructions_family = {WORKLOAD_VERSION, .cases = cases};

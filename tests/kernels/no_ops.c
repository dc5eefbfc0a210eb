/* A plug-in whose cases differ by one instruction, and one whose rare work has a window's period.
 */
#include <vdsobench.h>

#define NO_OPS(count) __asm__ volatile(".rept " #count "\nnop\n.endr")

static long hundred(void)
{
    NO_OPS(100);
    return 0;
}

static long hundred_and_one(void)
{
    NO_OPS(101);
    return 0;
}

static long now_and_then(void)
{
    static unsigned calls;
    if (++calls % 288 == 0)
        NO_OPS(2880);
    NO_OPS(100);
    return 0;
}

VDSOBENCH_LOOP(hundred_loop, hundred())
VDSOBENCH_LOOP(hundred_and_one_loop, hundred_and_one())
VDSOBENCH_LOOP(now_and_then_loop, now_and_then())

VDSOBENCH_CASES({.name = "no-ops-100", .libc = hundred_loop},
                {.name = "no-ops-101", .libc = hundred_and_one_loop},
                {.name = "no-ops-rare", .libc = now_and_then_loop})

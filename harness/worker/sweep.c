#include "harness/worker/sweep.h"

#include "workloads/arch/arch.h"

/*
 * The kernel has the same addresses in every process, so its branch targets outlive a worker. On
 * Zen 4 stale ones hold a system call on steps of about 45 cycles, for milliseconds, and visits
 * scatter by 4%. Jumps evict them: 8,192 leave 3%, 16,384 leave 1.5%, and these leave under 1%.
 */
void sweep_predictor(void)
{
    __asm__ volatile(".rept 32768\n" ARCH_JUMP "\n.p2align 3\n1:\n.endr");
}

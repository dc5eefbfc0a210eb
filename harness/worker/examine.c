#include "harness/worker/examine.h"

#include "harness/worker/rows.h"
#include "harness/worker/timer.h"
#include "harness/worker/witness.h"

enum { TRIALS = 5, CALLS = 256, MULTIPLY_PASSES = 1024 };

/* In CPU time, which leaves out a tracer and other tasks, but not a trap or a VM exit. */
static double fastest_loop_ns(const struct call *call, uint32_t passes)
{
    uint64_t fastest = UINT64_MAX;
    for (int i = 0; i < TRIALS; i++) {
        const uint64_t start = timer_clock_ns(CLOCK_THREAD_CPUTIME_ID);
        call_run(call, passes);
        const uint64_t spent = timer_clock_ns(CLOCK_THREAD_CPUTIME_ID) - start;
        fastest = spent < fastest ? spent : fastest;
    }
    return (double)fastest;
}

static double pass_ns(const struct call *call, uint32_t passes)
{
    return (fastest_loop_ns(call, passes) - fastest_loop_ns(call, 0)) / passes;
}

void examine_job(void)
{
    const struct call chain = {.loop = witness_multiply_chain};
    const double multiply_ns = pass_ns(&chain, MULTIPLY_PASSES) / MULTIPLIES_PER_PASS;
    struct call *calls = rows_bind();
    for (uint32_t i = 0; i < plan.head.row_count; i++) {
        const struct workload *workload = calls[i].of->workload;
        row_warm_up(&calls[i], plan.rows[i].id, 1);
        const struct wire_examination found = {
            .offset_s = workload->offset_s ? workload->offset_s(&calls[i]) : 0,
            .call_ns = pass_ns(&calls[i], CALLS),
            .multiply_ns = multiply_ns,
        };
        channel_reply(REPLY_DATA, plan.rows[i].id, &found, sizeof found);
    }
    rows_tear_down(calls);
}

#include "harness/worker/examine.h"

#include "harness/worker/rows.h"
#include "harness/worker/timer.h"
#include "harness/worker/witness.h"

enum { TRIALS = 5, MULTIPLY_PASSES = 1024 };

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

/* Rows with calls are timed, and the others held against the kernel's time. */
void examine_job(void)
{
    const struct call chain = {.loop = witness_multiply_chain};
    const double multiply_ns =
        plan.rows->calls ? pass_ns(&chain, MULTIPLY_PASSES) / MULTIPLIES_PER_PASS : 0;
    struct call *calls = rows_bind();
    for (uint32_t i = 0; i < plan.head.row_count; i++) {
        const struct wire_row *row = &plan.rows[i];
        const struct workload *workload = calls[i].of->workload;
        struct wire_examination found = {.multiply_ns = multiply_ns};
        row_warm_up(&calls[i], row->id, 1);
        if (row->calls)
            found.call_ns = pass_ns(&calls[i], row->calls);
        else if (workload->offset_s)
            found.offset_s = workload->offset_s(&calls[i]);
        channel_reply(REPLY_DATA, row->id, &found, sizeof found);
    }
    rows_tear_down(calls);
}

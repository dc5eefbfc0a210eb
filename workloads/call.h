/* Applies a workload's operations to a call. An obstacle's text lasts until the thread's next. */
#pragma once

#include "workloads/workload.h"

/* Looks up what the path needs, and sets the workload up. */
struct obstacle call_bind(struct call *call, const struct workload_case *of, enum path path,
                          void *output);
/* Gives a bound call a fresh state: after call_tear_down(), or in the child of a fork. */
struct obstacle call_set_up(struct call *call);
void call_tear_down(struct call *call);
/* For set_up(): what could not be done, and the errno that says why. */
struct obstacle call_obstacle(enum reason code, const char *what, int error);

/* A call without a case is a bare loop, such as a witness, and has no operations. */
static inline void call_before_batch(const struct call *call, uint32_t count)
{
    if (call->of && call->of->workload->before_batch)
        call->of->workload->before_batch(call, count);
}

/* How many of `count` passes one loop can make. */
static inline uint32_t call_passes_at_once(const struct call *call, uint32_t count)
{
    const uint32_t most = call->of ? call->of->workload->most_passes : 0;
    return most && most < count ? most : count;
}

static inline long call_run(const struct call *call, uint32_t count)
{
    for (;;) {
        const uint32_t passes = call_passes_at_once(call, count);
        call_before_batch(call, passes);
        const long result = call->loop(call, passes);
        count -= passes;
        if (!count)
            return result;
    }
}

/* One reading of a clock, unchecked. */
static inline int64_t call_read(const struct call *call)
{
    return call->of->workload->reading(call, call->loop(call, 1));
}

/* Overwrites the output with impossible values, so that a call that writes nothing is found out. */
void call_reset(const struct call *call);

/* These judge a loop's result, and must follow it at once, while errno is the loop's. */
int call_errno(const struct call *call, long result);
struct obstacle call_error(const struct call *call, long result);
bool call_is_right(const struct call *call, long result);

/* What the workload says that the kernel lacks, given an errno or 0; else NULL. */
const char *call_explain(const struct call *call, int error);

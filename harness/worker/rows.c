#include "harness/worker/rows.h"

#include "workloads/registry.h"

void rows_add_cases(void)
{
    if (!registry_is_compatible())
        worker_give_up(REPLY_FAULT, NO_ROW, REGISTRY_INCOMPATIBLE);
    for (uint32_t i = 0; i < plan.head.row_count; i++) {
        const struct wire_row *row = &plan.rows[i];
        const char *refusal = registry_make(row->case_name);
        if (refusal)
            worker_give_up(plan.head.job == JOB_LIST ? REPLY_REFUSED : REPLY_FAULT, row->id,
                           "no case '%s': %s", row->case_name, refusal);
    }
}

const struct workload_case *row_case(const struct wire_row *row)
{
    const struct workload_case *of = registry_find(row->case_name);
    if (!of || row->path >= PATH_COUNT)
        worker_give_up(REPLY_FAULT, row->id, "the worker does not know the case or path");
    return of;
}

struct obstacle row_bind(struct call *call, const struct wire_row *row, void *output)
{
    return call_bind(call, row_case(row), row->path, output);
}

struct call *rows_bind(void)
{
    struct call *calls = worker_map(plan.head.row_count, sizeof *calls);
    void *output = worker_map(1, CALL_OUTPUT_SIZE);
    for (uint32_t i = 0; i < plan.head.row_count; i++) {
        channel_note_progress(plan.rows[i].id);
        const char *obstacle = row_bind(&calls[i], &plan.rows[i], output).text;
        if (obstacle)
            worker_give_up(REPLY_FAULT, plan.rows[i].id, "%s", obstacle);
    }
    return calls;
}

void rows_tear_down(struct call *calls)
{
    for (uint32_t i = 0; i < plan.head.row_count; i++) {
        channel_note_progress(plan.rows[i].id);
        call_tear_down(&calls[i]);
    }
    channel_note_progress(NO_ROW);
}

void row_require_right(const struct call *call, uint32_t row, long result)
{
    if (call_is_right(call, result))
        return;
    const char *error = call_error(call, result).text;
    if (error)
        worker_give_up(REPLY_FAULT, row, "it worked at first, then %s", error);
    /* After each page the kernel looks for a signal or a freeze, and then returns what it has. */
    const long bytes = (long)call->of->traits.bytes;
    if (result >= CALL_OUTPUT_SIZE && result < bytes)
        worker_give_up(REPLY_DISTURBED, row,
                       "a signal or a limit of the kernel cut the call short, at %ld of %ld bytes",
                       result, bytes);
    worker_give_up(REPLY_FAULT, row, "the call returned %ld, and its result is wrong", result);
}

void row_warm_up(const struct call *call, uint32_t row, uint32_t count)
{
    channel_note_progress(row);
    call_reset(call);
    if (count)
        row_require_right(call, row, call_run(call, count));
    call_reset(call);
}

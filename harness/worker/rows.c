/* Turns the plan's rows into calls, and holds their results to account. */
#include "harness/worker/jobs.h"

const char *bind_row(struct call *call, const struct wire_row *row, void *output)
{
    const struct bench_case *of = find_case(row->case_name);
    if (!of || row->path >= PATH_COUNT)
        return "this worker is too old to know the case or path";
    return call_bind(call, of, row->path, output);
}

struct call *bind_rows(const struct plan *plan)
{
    struct call *calls = map_memory(plan->head.row_count, sizeof *calls);
    void *output = map_memory(1, CALL_OUTPUT_SIZE);
    for (uint32_t i = 0; i < plan->head.row_count; i++) {
        const char *obstacle = bind_row(&calls[i], &plan->rows[i], output);
        if (obstacle)
            give_up(REPLY_FAULT, plan->rows[i].id, "%s", obstacle);
    }
    return calls;
}

void require_right(const struct call *call, uint32_t row, long result)
{
    if (call_is_right(call, result))
        return;
    const char *error = call_error(call, result);
    if (error)
        give_up(REPLY_FAULT, row, "it worked at first, then %s", error);
    give_up(REPLY_FAULT, row, "the call returned %ld, and its result is wrong", result);
}

void warm_up(const struct plan *plan, const struct call *call, uint32_t row, uint32_t count)
{
    note_progress(plan, row);
    call_reset(call);
    if (count)
        require_right(call, row, call->loop(call, count));
    call_reset(call);
}

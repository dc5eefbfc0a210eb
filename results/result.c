#include "results/result.h"

#include "results/stats/dataset.h"
#include "util/memory.h"
#include "util/text.h"

struct row *result_add_row(struct result *result, const struct key *key)
{
    struct row row = {.reason_code = REASON_NONE, .reason = "", .crossings_per_call = NAN};
    for (enum axis axis = 0; axis < AXIS_COUNT; axis++)
        row.key.on[axis] = text_intern(key->on[axis]);
    row_forget_figures(&row);
    row_forget_readings(&row);
    *APPEND(result->rows, result->row_count) = row;
    return &result->rows[result->row_count - 1];
}

void result_drop_rows(struct result *result)
{
    g_clear_pointer(&result->rows, g_free);
    result->row_count = 0;
}

void result_free(struct result *result)
{
    g_free(result->meta);
    g_free(result->meta_order);
    g_free(result->rows);
    dataset_free(result->dataset);
    g_clear_pointer(&result->spool, fclose);
    g_free(result->latencies);
    g_free(result->counters);
    g_free(result->offsets);
    *result = (struct result){0};
}

#include "results/analysis/system_calls.h"

#include "results/stats/neighbours.h"
#include "results/stats/values.h"
#include "util/memory.h"

struct calls {
    struct difference **items;
    size_t count;
};

static bool is_timed_system_call(const struct compared *row)
{
    return row->timed && compared_kind(row) == KIND_SYSTEM_CALL;
}

void system_calls_judge_together(struct compared *rows, size_t count)
{
    struct calls calls = {0};
    for (struct compared *row = rows; row < rows + count; row++)
        if (is_timed_system_call(row))
            *APPEND(calls.items, calls.count) = &row->difference;
    neighbours_judge_together(calls.items, calls.count);
    g_free(calls.items);
}

/* Only calls that were measured in the same workers shift together. */
void system_calls_judge_by_neighbours(struct compared *rows, size_t count, size_t rows_judged)
{
    g_auto(auto_keys) workers = {0};
    g_autofree struct calls *groups = NULL;
    size_t group_count = 0;
    for (struct compared *row = rows; row < rows + count; row++) {
        if (!is_timed_system_call(row) || !neighbours_can_include(&row->difference))
            continue;
        const struct key key = key_with(key_with(row->row->key, AXIS_CASE, ""), AXIS_PATH, "");
        const size_t at = keys_add(&workers, key);
        struct calls *group = at < group_count ? &groups[at] : APPEND(groups, group_count);
        *APPEND(group->items, group->count) = &row->difference;
    }
    for (size_t i = 0; i < group_count; i++) {
        neighbours_judge(groups[i].items, groups[i].count, rows_judged);
        g_free(groups[i].items);
    }
}

static double median_of_other_calls(const struct compared *rows, size_t count)
{
    g_auto(auto_values) changes = {0};
    for (const struct compared *row = rows; row < rows + count; row++)
        if (compared_kind(row) == KIND_OTHER_CALL)
            values_add(&changes, compared_change(row, TYPICAL).value);
    return values_median(&changes);
}

struct shift system_calls_find_shift(struct compared *rows, size_t count, double user_share)
{
    g_autofree struct shift_row *calls = NULL;
    size_t call_count = 0;
    for (struct compared *row = rows; row < rows + count; row++)
        if (is_timed_system_call(row))
            *APPEND(calls, call_count) =
                (struct shift_row){&row->difference, row->verdict, &row->shares_shift};
    if (calls && calls->difference->unit == UNIT_INSTRUCTIONS)
        return shift_find_in_counts(calls, call_count, median_of_other_calls(rows, count));
    return shift_find(calls, call_count, user_share);
}

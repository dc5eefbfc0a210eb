#include "report/pages/compare/bounds.h"

enum bound bounds_of_side(const struct compared *row, int side)
{
    const struct side_row *seen = &row->side[side];
    if (seen->quality != QUALITY_NOISY && !seen->lost_cpu)
        return BOUND_NONE;
    return compared_kind(row) == KIND_AMID_WORK ? BOUND_ROUGH : BOUND_UPPER;
}

enum bound bounds_of_change(const struct compared *row)
{
    if (!row->timed)
        return BOUND_NONE;
    return bound_against(bounds_of_side(row, NEW), bounds_of_side(row, BASE));
}

static bool is_by_cheapest(const struct compared *row)
{
    return row->difference.by_cheapest && row->verdict == VERDICT_SLOWER;
}

struct estimate bounds_change(const struct compared *row)
{
    const struct estimate change = compared_change(row, TYPICAL);
    return is_by_cheapest(row) ? estimate_bare(change.lo) : change;
}

struct estimate bounds_percent(const struct compared *row, enum statistic statistic,
                               enum bound *bound)
{
    const struct estimate percent = compared_percent(row, statistic);
    const bool by_cheapest = is_by_cheapest(row);
    *bound = by_cheapest ? BOUND_LOWER : bounds_of_change(row);
    return by_cheapest ? estimate_bare(percent.lo) : percent;
}

enum bound bounds_of_median(const struct pair *const *pairs, size_t count, bool kernel)
{
    struct bound_vote vote = {0};
    for (size_t i = 0; i < count; i++) {
        const struct pair *pair = pairs[i];
        for (const struct compared *row = pair->rows; row < pair->rows + pair->row_count; row++)
            if (row->timed && compared_kind(row) == (kernel ? KIND_SYSTEM_CALL : KIND_OTHER_CALL))
                bound_vote_add(&vote, bounds_of_change(row));
    }
    return bound_vote_median(&vote);
}

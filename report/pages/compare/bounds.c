#include "report/pages/compare/bounds.h"

/* All fixed runs are averaged, so one that lost the CPU lifts the side's figure. */
static enum bound of_fixed_runs(const struct subset *runs, const struct key *key)
{
    for (size_t i = 0; i < runs->count; i++)
        EACH_ROW (row, runs->results[i])
            if (bound_of(row) && key_equal(&row->key, key))
                return BOUND_UPPER;
    return BOUND_NONE;
}

enum bound bounds_of_side(const struct pair *pair, const struct compared *row, int side)
{
    const enum quality quality = row->side[side].pooled.quality;
    if (quality == QUALITY_FIXED)
        return of_fixed_runs(&pair->side[side].runs, &row->row->key);
    return quality == QUALITY_NOISY ? BOUND_UPPER : BOUND_NONE;
}

enum bound bounds_of_change(const struct pair *pair, const struct compared *row)
{
    if (!row->timed)
        return BOUND_NONE;
    return bound_against(bounds_of_side(pair, row, NEW), bounds_of_side(pair, row, BASE));
}

enum bound bounds_of_median(const struct pair *const *pairs, size_t count, bool kernel)
{
    struct bound_vote vote = {0};
    for (size_t i = 0; i < count; i++) {
        const struct pair *pair = pairs[i];
        for (const struct compared *row = pair->rows; row < pair->rows + pair->row_count; row++)
            if (row->timed && row->row->traits.crossing <= CROSSING_SYSCALL &&
                compared_enters_kernel(row) == kernel)
                bound_vote_add(&vote, bounds_of_change(pair, row));
    }
    return bound_vote_median(&vote);
}

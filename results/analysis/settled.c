#include "results/analysis/settled.h"

static bool base_left_out_a_run(const struct pair *pair)
{
    for (size_t i = 0; i < pair->row_count; i++)
        if (pair->rows[i].side[BASE].left_out)
            return true;
    return false;
}

/* Most objections are to something that a boot recorded, which later boots do not take back. */
static bool may_lapse(const struct pair *pair, const struct objection *objection)
{
    switch (objection->kind) {
    case OBJECTION_ABSENT:
        return !pair->side[objection->side].stand_in;
    case CAVEAT_NOISY_RUNS:
        return !base_left_out_a_run(pair);
    case CAVEAT_CLOCK_FELL:
    case CAVEAT_FEWER_BOOTS:
        return true;
    default:
        return false;
    }
}

/* Of a row that keeps the pair from passing. */
static bool may_yet_pass(const struct compared *row)
{
    if (row->verdict == VERDICT_MISSING || (row->gap && row->gap != GAP_MOSTLY_NOISY))
        return false;
    return !difference_is_out_of_reach(&row->difference);
}

bool settled_pair(const struct pair *pair)
{
    if (pair_exit_status(pair->verdict) != EXIT_INCONCLUSIVE)
        return true;
    for (size_t i = 0; i < pair->objection_count; i++)
        if (objection_blocks(&pair->objections[i]) && !may_lapse(pair, &pair->objections[i]))
            return true;
    for (const struct compared *row = pair->rows; row < pair->rows + pair->row_count; row++)
        if (pair_row_status(pair, row) != EXIT_FINE && !may_yet_pass(row))
            return true;
    return false;
}

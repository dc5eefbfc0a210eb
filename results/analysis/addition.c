#include "results/analysis/addition.h"

#include "results/stats/constants.h"

static struct estimate count_of(const struct row *row)
{
    return row_cost_unit(row) == UNIT_INSTRUCTIONS ? row_cost(row) : estimate_bare(NAN);
}

struct added_cost addition_of_counts(const struct row *base, const struct row *other)
{
    const struct estimate from = count_of(base), to = count_of(other);
    const double by = to.value - from.value;
    const double half_width = hypot(estimate_half_width(from), estimate_half_width(to));
    const struct estimate cost = estimate_within(by, by - half_width, by + half_width);
    return (struct added_cost){cost, estimate_bare(NAN),
                               estimate_scaled(cost, from.value > 0 ? 100 / from.value : NAN), NAN};
}

bool addition_of_counts_is_clear(const struct row *base, const struct row *other)
{
    const struct added_cost added = addition_of_counts(base, other);
    if (estimate_half_width(added.cost) == 0)
        return added.cost.value != 0;
    return fabs(added.pct.value) >= PRICE_THRESHOLD_PCT &&
           fabs(added.cost.value) > PAIRED_HALF_WIDTHS * estimate_half_width(added.cost);
}

struct added_cost addition_of_condition(const struct run *run, const struct row *row)
{
    if (row_cost_unit(row) == UNIT_INSTRUCTIONS && !key_is_usual_on(&row->key, AXIS_CONDITION))
        return addition_of_counts(run_plain(run, row), row);
    const struct added *added = &row_times(row)->added;
    return (struct added_cost){added->ns, added->cycles, added->pct, added->ns_all};
}

#include "results/stats/change.h"

#include "results/stats/constants.h"
#include "results/stats/student.h"

double change_tail(size_t rows_judged)
{
    return FAMILY_ERROR / 2 / (double)rows_judged;
}

/*
 * Any one row can raise an alarm, or show a gain, so the bounds widen with the number of rows. A
 * pass needs every row at once, which more rows make no likelier, and asks only about a rise: for
 * it a one-sided bound is enough.
 */
void change_set_bounds_by(struct change *change, struct tails tails)
{
    const struct estimate *by = &change->by;
    if (tails.pass == 0) {
        change->least = by->value - INFINITY;
        change->most = change->one_sided = by->value + INFINITY;
        return;
    }
    const double error = isnan(by->error) ? 0 : by->error;
    const double upper = by->value + student_critical(tails.pass, by->dof) * error;
    const double tail = fabs(upper) > change->margin ? tails.alarm : tails.own;
    const double half_width = student_critical(tail, by->dof) * error;
    change->least = by->value - half_width;
    change->most = by->value + half_width;
    change->one_sided = upper;
    if (upper <= change->margin)
        change->most = fmin(change->most, change->margin);
}

void change_set_bounds(struct change *change, size_t rows_judged)
{
    change_set_bounds_by(change,
                         (struct tails){change_tail(rows_judged), change_tail(1), FAMILY_ERROR});
}

struct estimate change_bounded(const struct change *change)
{
    const struct estimate *by = &change->by;
    if (isinf(change->most))
        return estimate_bare(by->value);
    return isnan(by->error) ? *by : estimate_within(by->value, change->least, change->most);
}

struct estimate change_in_percent(const struct change *change, struct estimate amount)
{
    if (!(change->base > 0))
        return estimate_bare(NAN);
    /* The base is also the divisor, so its error counts as many times as the cost has grown. */
    const double growth = fmax(1, (change->new - change->margin) / change->base);
    const double of_base = pow(change->base_error / change->by.error, 2);
    /* But it only scales a rise, and cannot make it none: the lower end keeps half its size. */
    const double most = amount.lo > 0 ? 1 + amount.lo / 2 / (amount.value - amount.lo) : INFINITY;
    const double stretch = fmin(fmax(1, sqrt(1 + (growth * growth - 1) * of_base)), most);
    const double lo = amount.value - (amount.value - amount.lo) * stretch;
    const double hi = amount.value + (amount.hi - amount.value) * stretch;
    return estimate_scaled(estimate_within(amount.value, lo, hi), 100 / change->base);
}

#include "results/stats/estimate.h"

#include "results/stats/constants.h"
#include "results/stats/student.h"

struct estimate estimate_of(double value, double error, double dof)
{
    const double half_width = student_critical(INTERVAL_TAIL, dof) * error;
    return (struct estimate){value, value - half_width, value + half_width, error, dof};
}

struct estimate estimate_with_error(struct estimate stored, double dof)
{
    const bool has_error = !isnan(stored.error) && estimate_has_interval(stored);
    dof = has_error ? stored.dof : dof;
    stored.dof = dof > 0 ? dof : INFINITY;
    /* The lower end of a noisy figure's interval is no matter of its error. */
    const double reach = has_error ? stored.hi - stored.value : (stored.hi - stored.lo) / 2;
    const double implied = fabs(reach) / student_critical(INTERVAL_TAIL, stored.dof);
    /* Rounding apart, the two differ only if one was edited, and then the larger is safe. */
    if (!has_error || implied > 1.01 * stored.error)
        stored.error = implied;
    return stored;
}

struct estimate estimate_widened(struct estimate estimate, double error, double dof)
{
    if (!isfinite(estimate.error + error))
        return estimate_bare(estimate.value);
    dof = student_welch_dof(estimate.error * estimate.error, estimate.dof, error * error, dof);
    return estimate_of(estimate.value, hypot(estimate.error, error), floor(fmin(dof, MOST_DOF)));
}

struct estimate estimate_mean(const struct estimate *repeats, size_t count)
{
    if (count < 2)
        return count ? *repeats : estimate_bare(NAN);
    const double n = (double)count;
    double mean = 0, squares = 0;
    for (size_t i = 0; i < count; i++)
        mean += repeats[i].value / n;
    struct estimate by_errors = estimate_of(mean, 0, INFINITY);
    for (size_t i = 0; i < count; i++) {
        squares += pow(repeats[i].value - mean, 2);
        by_errors = estimate_widened(by_errors, repeats[i].error / n, repeats[i].dof);
    }
    const double error = sqrt(squares / (n - 1) / n);
    return by_errors.error >= error ? by_errors : estimate_of(mean, error, n - 1);
}

double estimate_half_width(struct estimate estimate)
{
    if (!estimate_has_interval(estimate))
        return NAN;
    return fmax(fabs(estimate.hi - estimate.value), fabs(estimate.value - estimate.lo));
}

struct estimate estimate_scaled(struct estimate estimate, double factor)
{
    return (struct estimate){estimate.value * factor, estimate.lo * factor, estimate.hi * factor,
                             estimate.error * factor, estimate.dof};
}

struct estimate estimate_in_units(struct estimate a, struct estimate b)
{
    const double value = a.value / b.value;
    const double of_b = estimate_has_interval(b) ? value * estimate_half_width(b) : 0;
    const double half_width = hypot(estimate_half_width(a), of_b) / b.value;
    /* The interval keeps the degrees of freedom of `a`, so its error grows as its width does. */
    const double error = a.error * half_width / estimate_half_width(a);
    return (struct estimate){value, value - half_width, value + half_width, error, a.dof};
}

struct estimate estimate_ratio(struct estimate a, struct estimate b)
{
    if (!(a.value > 0 && b.value > 0))
        return estimate_bare(NAN);
    return estimate_has_interval(b) ? estimate_in_units(a, b) : estimate_bare(a.value / b.value);
}

struct estimate estimate_percent_as_ratio(struct estimate percent)
{
    const double lo = percent.lo > -100 ? 1 + percent.lo / 100 : NAN;
    return estimate_within(1 + percent.value / 100, lo, 1 + percent.hi / 100);
}

#include "report/estimate.h"

#include <gsl/gsl_cdf.h>

#include "report/number.h"
#include "results/stats/constants.h"

static const double LEAST_SHARE = 0.01, LEAST_SHARE_WITHOUT_INTERVAL = 0.25;

static struct estimate around(double value, double margin)
{
    return (struct estimate){value, value - margin, value + margin};
}

double estimate_margin(struct estimate estimate)
{
    if (!has_interval(estimate))
        return NAN;
    return fmax(fabs(estimate.hi - estimate.value), fabs(estimate.value - estimate.lo));
}

struct estimate estimate_scaled(struct estimate estimate, double factor)
{
    return (struct estimate){estimate.value * factor, estimate.lo * factor, estimate.hi * factor};
}

struct estimate estimate_difference(struct estimate a, struct estimate b)
{
    return around(a.value - b.value, hypot(estimate_margin(a), estimate_margin(b)));
}

struct estimate estimate_ratio(struct estimate a, struct estimate b)
{
    if (!(a.value > 0 && b.value > 0))
        return without_interval(NAN);
    const double ratio = a.value / b.value;
    return around(ratio, ratio * hypot(estimate_margin(a) / a.value, estimate_margin(b) / b.value));
}

struct estimate estimate_mean(const struct estimate *repeats, size_t count)
{
    if (count == 1)
        return repeats[0];
    const double n = (double)count;
    double mean = 0, squares = 0, own = 0;
    for (size_t i = 0; i < count; i++)
        mean += repeats[i].value / n;
    for (size_t i = 0; i < count; i++) {
        squares += pow(repeats[i].value - mean, 2);
        own += pow(estimate_margin(repeats[i]) / n, 2);
    }
    const double scatter = gsl_cdf_tdist_Pinv(0.975, n - 1) * sqrt(squares / (n - 1) / n);
    return around(mean, fmax(scatter, sqrt(own)));
}

bool stands_out(struct estimate difference, double base)
{
    const double size = fabs(difference.value);
    if (!has_interval(difference))
        return size > LEAST_SHARE_WITHOUT_INTERVAL * base;
    return size > 2 * estimate_margin(difference) && size >= LEAST_SHARE * base;
}

bool may_be_noise(double a, bool a_noisy, double b, bool b_noisy)
{
    return (a > b ? a_noisy : b_noisy) && fmax(a, b) < SIBLING_FACTOR * fmin(a, b);
}

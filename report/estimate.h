/* Arithmetic on figures with 95% intervals, which are taken to be independent. */
#ifndef REPORT_ESTIMATE_H
#define REPORT_ESTIMATE_H

#include <stddef.h>

#include "results/stats/estimate.h"

/* The longer side of the interval, or NAN. */
double estimate_margin(struct estimate estimate);
struct estimate estimate_scaled(struct estimate estimate, double factor);
/* These have an interval only if both operands have. A ratio needs two positive values. */
struct estimate estimate_difference(struct estimate a, struct estimate b);
struct estimate estimate_ratio(struct estimate a, struct estimate b);
/* Of repeats: the interval comes from their scatter, and is never narrower than their own allow. */
struct estimate estimate_mean(const struct estimate *repeats, size_t count);

/*
 * Whether a difference from `base` may be stated as one: twice its margin, since a report looks at
 * hundreds of rows, and 1% of the base. Without an interval it takes 25%.
 */
bool stands_out(struct estimate difference, double base);
/* Whether the greater of two costs is noisy, and no greater than a busy sibling can make it. */
bool may_be_noise(double a, bool a_noisy, double b, bool b_noisy);

#endif

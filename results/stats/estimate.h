/* A figure with its uncertainty. What is unknown is NAN. */
#pragma once

#include <math.h>
#include <stdbool.h>
#include <stddef.h>

struct estimate {
    double value;
    double lo, hi;     /* the 95% interval */
    double error, dof; /* the standard error, and its degrees of freedom */
};

/* With Student's interval. */
struct estimate estimate_of(double value, double error, double dof);
/* Gives a figure that was stored with an interval alone the error that implies, at `dof`. */
struct estimate estimate_with_error(struct estimate stored, double dof);

/* Adds an independent error, with Satterthwaite's degrees of freedom. A bare figure stays bare. */
struct estimate estimate_widened(struct estimate estimate, double error, double dof);

/* Of repeats. Its error is what their scatter or their own errors imply, whichever is larger. */
struct estimate estimate_mean(const struct estimate *repeats, size_t count);

/* The longer side of the interval, or NAN. */
double estimate_half_width(struct estimate estimate);
struct estimate estimate_scaled(struct estimate estimate, double factor);
/* `a` in units of `b`, which is independent of it and adds its uncertainty if it has any. */
struct estimate estimate_in_units(struct estimate a, struct estimate b);
/* The same for two positive values; it has an interval only if both have. */
struct estimate estimate_ratio(struct estimate a, struct estimate b);
/* A change in percent as the factor that it amounts to. */
struct estimate estimate_percent_as_ratio(struct estimate percent);

/* A value within a range, of which no more is known. */
static inline struct estimate estimate_within(double value, double lo, double hi)
{
    return (struct estimate){value, lo, hi, NAN, NAN};
}

static inline struct estimate estimate_bare(double value)
{
    return estimate_within(value, NAN, NAN);
}

static inline bool estimate_has_interval(struct estimate estimate)
{
    return !isnan(estimate.value) && !isnan(estimate.lo) && !isnan(estimate.hi);
}

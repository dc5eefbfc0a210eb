/* Numbers as text, with no more digits than their precision supports. Unknown ones are "". */
#pragma once

#include "report/bound.h"
#include "results/stats/estimate.h"

/* Returned by value, so that `number_plain(x).text` can stand among printf()'s arguments. */
struct number {
    char text[64];
};

/* A figure without an interval: three significant digits, or all its whole ones. */
struct number number_plain(double value);
/* "612.3": rounded where the interval's half-width begins. */
struct number number_value(struct estimate estimate);
/* "612": the same with three digits at most, or all whole ones, for a table without intervals. */
struct number number_brief(struct estimate estimate);
/* "+612.3": number_value() for a difference. */
struct number number_signed(struct estimate estimate);
/* "±0.4": the interval's longer side, rounded up; "" without an interval. */
struct number number_half_width(struct estimate estimate);
/* "0.6%": a half-width that is this share of its value. */
struct number number_relative_half_width(double share);
/* "612.3 ±0.4" and "+612.3 ±0.4", for sentences. */
struct number number_estimate(struct estimate estimate);
struct number number_difference(struct estimate estimate);
/* "22.4×": as number_value(), with three digits at most. */
struct number number_ratio(struct estimate ratio);
/*
 * "≤1980", "≥+300" and "≈7.8×": a bound is rounded outward, and has no interval. With BOUND_NONE
 * they are number_estimate(), number_difference() and number_ratio().
 */
struct number number_bounded(struct estimate estimate, enum bound bound);
struct number number_bounded_difference(struct estimate estimate, enum bound bound);
struct number number_bounded_ratio(struct estimate ratio, enum bound bound);
/* "≤+3": number_bounded_difference() for a change in percent, where a bound has no decimals. */
struct number number_bounded_percent(struct estimate percent, enum bound bound);
/*
 * "70123" or "98.17": instructions, with all whole digits. One that repeats has no interval, and
 * decimals only if it is a fraction. number_count_interval() is "" for it, and else "±45".
 */
struct number number_count(struct estimate count, const char *sign);
struct number number_count_interval(struct estimate count);
/* Both, for sentences. `sign` is "" or "+". */
struct number number_counted(struct estimate count, const char *sign);
/* "1 ns", "4 ms", "1 s". */
struct number number_duration(double ns);
/* "≤25.3 ns": the same, rounded outward if it is a bound. */
struct number number_bounded_duration(double ns, enum bound bound);
/* A row's observed step; one of 9.99 ns is "10 ns". */
struct number number_step(const struct row *row);

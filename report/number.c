#include "report/number.h"

#include <glib.h>
#include <stdio.h>

enum { ROUGH_DIGITS = 2, PLAIN_DIGITS = 3, MOST_DIGITS = 5, MOST_DECIMALS = 6 };

/* Keeps 0.3 / 0.1 from being taken for a little more or less than 3. */
static const double ROUNDING_SLACK = 1e-9;

/* The decimal place of a value's `digits`th significant digit: 1 for tenths, -1 for tens. */
static int place_of_digit(double value, int digits)
{
    if (value == 0 || !isfinite(value))
        return 0;
    const int place = digits - 1 - (int)floor(log10(fabs(value)) + ROUNDING_SLACK);
    return place < MOST_DECIMALS ? place : MOST_DECIMALS;
}

static double half_width_at(struct estimate estimate, int place)
{
    const double scale = pow(10, place);
    return ceil(estimate_half_width(estimate) * scale - ROUNDING_SLACK) / scale;
}

/* Whether the interval leaves zero out, but would seem to reach it when rounded there. */
static bool seems_to_reach_zero(struct estimate estimate, int place)
{
    const double size = fabs(estimate.value), scale = pow(10, place);
    return size > estimate_half_width(estimate) * (1 + ROUNDING_SLACK) &&
           round(size * scale) / scale <= half_width_at(estimate, place);
}

/*
 * A half-width keeps one digit, or two below 3, where rounding to one would distort it. It keeps
 * more where the interval only just leaves zero out, so that it does so in every unit.
 */
static int place_of(struct estimate estimate)
{
    const double half_width = estimate_half_width(estimate);
    const int finest = place_of_digit(estimate.value, MOST_DIGITS);
    if (half_width == 0)
        return finest;
    const int first = place_of_digit(half_width, 1);
    int place = first + (half_width * pow(10, first) < 3 - ROUNDING_SLACK);
    while (place < finest && seems_to_reach_zero(estimate, place))
        place++;
    return estimate.value != 0 && finest < place ? finest : place;
}

static struct number print_at(double value, int place, const char *prefix, const char *suffix)
{
    struct number number = {""};
    if (!isfinite(value))
        return number;
    const double scale = pow(10, place);
    /* Adding zero turns -0 into 0. */
    const double rounded = round(value * scale) / scale + 0.0;
    if (g_str_equal(prefix, "+") && rounded <= 0)
        prefix = "";
    if (fabs(value) >= 1e15)
        snprintf(number.text, sizeof number.text, "%s%.3g%s", prefix, value, suffix);
    else
        snprintf(number.text, sizeof number.text, "%s%.*f%s", prefix, place > 0 ? place : 0,
                 rounded, suffix);
    return number;
}

/* A source that printed "23" is not shown as 23.0. */
static int plain_place(double value)
{
    int place = place_of_digit(value, PLAIN_DIGITS);
    while (place > 0 && fabs(remainder(value * pow(10, place - 1), 1)) < ROUNDING_SLACK)
        place--;
    return place > 0 ? place : 0;
}

static int value_place(struct estimate estimate)
{
    return estimate_has_interval(estimate) ? place_of(estimate) : plain_place(estimate.value);
}

struct number number_plain(double value)
{
    return print_at(value, plain_place(value), "", "");
}

struct number number_value(struct estimate estimate)
{
    return print_at(estimate.value, value_place(estimate), "", "");
}

struct number number_brief(struct estimate estimate)
{
    const int own = value_place(estimate);
    const int most = place_of_digit(estimate.value, PLAIN_DIGITS);
    return print_at(estimate.value, own <= 0 || own < most ? own : most > 0 ? most : 0, "", "");
}

struct number number_signed(struct estimate estimate)
{
    return print_at(estimate.value, value_place(estimate), "+", "");
}

struct number number_half_width(struct estimate estimate)
{
    if (!estimate_has_interval(estimate))
        return (struct number){""};
    const int place = place_of(estimate);
    return print_at(half_width_at(estimate, place), place, "±", "");
}

struct number number_relative_half_width(double share)
{
    const double percent = 100 * share;
    const int place = percent < 9.9;
    const double scale = pow(10, place);
    return print_at(ceil(percent * scale - ROUNDING_SLACK) / scale, place, "", "%");
}

static struct number with_half_width(struct number value, struct estimate estimate)
{
    struct number number = value;
    if (estimate_has_interval(estimate))
        snprintf(number.text, sizeof number.text, "%.30s %.30s", value.text,
                 number_half_width(estimate).text);
    return number;
}

struct number number_estimate(struct estimate estimate)
{
    return with_half_width(number_value(estimate), estimate);
}

struct number number_difference(struct estimate estimate)
{
    return with_half_width(number_signed(estimate), estimate);
}

struct number number_ratio(struct estimate ratio)
{
    int place = place_of_digit(ratio.value,
                               estimate_has_interval(ratio) && ratio.value >= 1 ? PLAIN_DIGITS : 2);
    if (estimate_has_interval(ratio) && estimate_half_width(ratio) > 0) {
        const int uncertain = place_of_digit(estimate_half_width(ratio), 1);
        const int first = place_of_digit(ratio.value, 1);
        place = uncertain < place ? uncertain : place;
        place = place < first ? first : place;
    }
    return print_at(ratio.value, place > 0 ? place : 0, "", "×");
}

static bool is_whole(double value)
{
    return fabs(remainder(value, 1)) < ROUNDING_SLACK;
}

/* A fraction has two decimals, or as many as it takes not to pass for a whole count. */
static int count_place(struct estimate count)
{
    enum { FRACTION_DECIMALS = 2 };
    if (estimate_half_width(count) > 0)
        return CLAMP(place_of(count), 0, FRACTION_DECIMALS);
    int place = is_whole(count.value) ? 0 : FRACTION_DECIMALS;
    while (place && place < MOST_DECIMALS &&
           is_whole(round(count.value * pow(10, place)) / pow(10, place)))
        place++;
    return place;
}

struct number number_count(struct estimate count, const char *sign)
{
    return print_at(count.value, count_place(count), sign, "");
}

struct number number_count_interval(struct estimate count)
{
    const int place = count_place(count);
    return print_at(estimate_half_width(count) > 0 ? half_width_at(count, place) : NAN, place, "±",
                    "");
}

struct number number_counted(struct estimate count, const char *sign)
{
    struct number number = number_count(count, sign);
    if (estimate_half_width(count) > 0)
        snprintf(number.text, sizeof number.text, "%.30s %.30s", number_count(count, sign).text,
                 number_count_interval(count).text);
    return number;
}

static double round_outward(double value, enum bound bound, int place)
{
    const double scale = pow(10, place);
    return (bound == BOUND_UPPER   ? ceil(value * scale - ROUNDING_SLACK)
            : bound == BOUND_LOWER ? floor(value * scale + ROUNDING_SLACK)
                                   : round(value * scale)) /
           scale;
}

static struct number print_bound_at(double value, enum bound bound, int place, const char *sign,
                                    const char *suffix)
{
    static const char *const relations[] = {"", "≤", "≥", "≈"};
    struct number number = {""};
    if (isfinite(value))
        snprintf(number.text, sizeof number.text, "%s%.30s", relations[bound],
                 print_at(round_outward(value, bound, place), place, sign, suffix).text);
    return number;
}

static struct number print_bound(double value, enum bound bound, int digits, const char *sign,
                                 const char *suffix)
{
    digits = bound == BOUND_ROUGH ? ROUGH_DIGITS : digits;
    /* Rounding may carry into another digit: 0.997 is 1.0, not 1.00. */
    value = round_outward(value, bound, place_of_digit(value, digits));
    return print_bound_at(value, bound, place_of_digit(value, digits), sign, suffix);
}

struct number number_bounded(struct estimate estimate, enum bound bound)
{
    return bound ? print_bound(estimate.value, bound, PLAIN_DIGITS, "", "")
                 : number_estimate(estimate);
}

struct number number_bounded_difference(struct estimate estimate, enum bound bound)
{
    return bound ? print_bound(estimate.value, bound, ROUGH_DIGITS, "+", "")
                 : number_difference(estimate);
}

struct number number_bounded_percent(struct estimate percent, enum bound bound)
{
    if (!bound)
        return number_difference(percent);
    /* Near -100%, the tenths say how much is left. */
    const int place = percent.value < -90 ? 1 : MIN(place_of_digit(percent.value, ROUGH_DIGITS), 0);
    return print_bound_at(percent.value, bound, place, "+", "");
}

struct number number_bounded_ratio(struct estimate ratio, enum bound bound)
{
    return bound ? print_bound(ratio.value, bound, ROUGH_DIGITS, "", "×") : number_ratio(ratio);
}

struct number number_bounded_duration(double ns, enum bound bound)
{
    static const char *const units[] = {" ns", " µs", " ms", " s"};
    size_t unit = 0;
    /* What rounds to 1000 belongs to the next unit. */
    for (; ns >= 999.5 && unit + 1 < G_N_ELEMENTS(units); unit++)
        ns /= 1000;
    return print_bound_at(ns, bound, plain_place(round_outward(ns, bound, plain_place(ns))), "",
                          units[unit]);
}

struct number number_duration(double ns)
{
    return number_bounded_duration(ns, BOUND_NONE);
}

struct number number_step(const struct row *row)
{
    static const double SCATTER = 0.002;
    const enum bound bound = bound_of_step(row);
    const double ns = row->step.ns;
    const double rough = round_outward(ns, BOUND_NONE, place_of_digit(ns, ROUGH_DIGITS));
    return number_bounded_duration(!bound && fabs(rough / ns - 1) < SCATTER ? rough : ns, bound);
}

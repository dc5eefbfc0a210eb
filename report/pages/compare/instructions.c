#include "report/pages/compare/instructions.h"

#include "report/number.h"
#include "report/pages/compare/bounds.h"
#include "util/text.h"

enum { FEWEST_DECIMALS = 2, MOST_DECIMALS = 8 };

/* Enough for two significant digits, so that no change reads as none. */
static int decimals_for(double value)
{
    const double decimals = value == 0 ? 0 : 1 - floor(log10(fabs(value)));
    return (int)fmin(fmax(decimals, FEWEST_DECIMALS), MOST_DECIMALS);
}

const char *instructions_percent(double percent)
{
    if (isnan(percent))
        return "";
    return percent == 0 ? "0" : text_of("%+.*f", decimals_for(percent), percent);
}

const char *instructions_ratio(double percent)
{
    if (isnan(percent))
        return "";
    return percent == 0 ? "1" : text_of("%.*f", decimals_for(percent) + 2, 1 + percent / 100);
}

const char *instructions_of_side(const struct compared *row, int side)
{
    const double count = row->cost[side].of[TYPICAL], reach = 2 * row->cost[side].error;
    return text_intern(number_count(estimate_within(count, count - reach, count + reach), "").text);
}

const char *instructions_figures(const struct compared *row, bool relative)
{
    enum bound bound;
    const struct estimate percent = bounds_percent(row, TYPICAL, &bound);
    const struct estimate change = bounds_change(row);
    const bool exact = difference_is_exact(&row->difference);
    const char *share = exact ? instructions_percent(percent.value)
                              : text_intern(number_bounded_difference(percent, bound).text);
    if (relative)
        return text_of("%s%% in instructions", share);
    return text_of("%s → %s instructions, %s (%s%%)", instructions_of_side(row, BASE),
                   instructions_of_side(row, NEW),
                   bound ? number_bounded_difference(change, bound).text
                         : number_counted(change, "+").text,
                   share);
}

const char *instructions_variation(const struct compared *row)
{
    if (!row->runs_differ)
        return compared_count_varies(row) ? "varies" : "";
    return row->difference.across_boots ? "varies between boots" : "varies between runs";
}

const char *instructions_hint(double change, size_t rows)
{
    const char *them = rows == 1 ? "it" : "them";
    return change > 0 ? text_of("--threshold 0 would fail %s", them)
                      : text_of("--threshold 0 would call %s faster", them);
}

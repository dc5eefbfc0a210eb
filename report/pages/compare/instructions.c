#include "report/pages/compare/instructions.h"

#include "report/pages/compare/bounds.h"
#include "util/text.h"

enum { FEWEST_DECIMALS = 2, MOST_DECIMALS = 8 };

/* Enough for two significant digits, so that no change reads as none. */
static int decimals_for(double value)
{
    const double decimals = value == 0 ? 0 : 1 - floor(log10(fabs(value)));
    return (int)fmin(fmax(decimals, FEWEST_DECIMALS), MOST_DECIMALS);
}

static const char *without_end_zeros(double value, int decimals)
{
    if (!isfinite(value))
        return "";
    /* Adding zero turns -0 into 0. */
    g_autofree char *text = g_strdup_printf("%.*f", decimals, value + 0.0);
    size_t length = strlen(text);
    while (text[length - 1] == '0')
        length--;
    return text_of("%.*s", (int)length - (text[length - 1] == '.'), text);
}

const char *instructions_exact(double count)
{
    return without_end_zeros(count, decimals_for(count));
}

const char *instructions_signed(double change)
{
    return text_of("%s%s", change > 0 ? "+" : "", instructions_exact(change));
}

const char *instructions_ratio(double percent)
{
    return without_end_zeros(1 + percent / 100, decimals_for(percent) + 2);
}

const char *instructions_change(double change)
{
    return text_of("%s instruction%s", instructions_signed(change), fabs(change) == 1 ? "" : "s");
}

const char *instructions_of_side(const struct compared *row, int side)
{
    const double count = row->cost[side].of[TYPICAL], reach = 2 * row->cost[side].error;
    if (reach == 0)
        return instructions_exact(count);
    return text_intern(number_value(estimate_within(count, count - reach, count + reach)).text);
}

const char *instructions_figures(const struct compare_view *view, const struct compared *row)
{
    enum bound bound;
    const struct estimate percent = bounds_percent(row, TYPICAL, &bound);
    const struct estimate change = bounds_change(row);
    const bool exact = difference_is_exact(&row->difference);
    const char *share = exact ? instructions_signed(percent.value)
                              : text_intern(number_bounded_difference(percent, bound).text);
    if (view->relative)
        return text_of("%s%% in instructions", share);
    return text_of("%s → %s instructions, %s (%s%%)", instructions_of_side(row, BASE),
                   instructions_of_side(row, NEW),
                   exact ? instructions_signed(change.value)
                         : number_bounded_difference(change, bound).text,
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

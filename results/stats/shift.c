#include "results/stats/shift.h"

#include "results/stats/constants.h"
#include "results/stats/values.h"

/* The medians of those that exist, in the unit of the first; `rows` says how many they were. */
static struct shift median_shift(const struct shift *shifts, size_t count)
{
    g_auto(auto_values) changes = {0}, changes_ns = {0}, shares = {0};
    struct shift median = {0};
    for (size_t i = 0; i < count; i++) {
        if (!shifts[i].rows || (median.rows && shifts[i].unit != median.unit))
            continue;
        median.rows++;
        median.unit = shifts[i].unit;
        values_add(&changes, shifts[i].change);
        values_add(&changes_ns, shifts[i].change_ns);
        values_add(&shares, shifts[i].share);
    }
    median.change = values_median(&changes);
    median.change_ns = values_median(&changes_ns);
    median.share = values_median(&shares);
    return median;
}

struct shift shift_common(const struct shift *shifts, size_t count)
{
    const struct shift median = median_shift(shifts, count);
    return 2 * median.rows > count ? median : (struct shift){0};
}

static bool takes_part(const struct shift_row *row, enum unit unit)
{
    return row->difference->unit == unit && row->difference->of[TYPICAL].base > 0;
}

/* Of the rows that are judged in `unit`. */
static struct shift median_change(const struct shift_row *rows, size_t count, enum unit unit)
{
    g_autofree struct shift *each = g_new(struct shift, count);
    for (size_t i = 0; i < count; i++) {
        const struct change *change = &rows[i].difference->of[TYPICAL];
        const double by = change->by.value;
        each[i] = (struct shift){
            takes_part(&rows[i], unit), unit,        by, by / rows[i].difference->per_ns,
            by / change->base,          VERDICT_SAME};
    }
    return median_shift(each, count);
}

static bool is_near(const struct shift_row *row, const struct shift *shift)
{
    const struct change *change = &row->difference->of[TYPICAL];
    if (shift->unit == UNIT_INSTRUCTIONS &&
        (shift->change < change->least || shift->change > change->most))
        return false;
    return takes_part(row, shift->unit) &&
           fabs(change->by.value - shift->change) <= SHIFT_TOLERANCE * fabs(shift->change);
}

/* An exact change is certain even under the margin. */
static bool confirms(const struct shift_row *row, const struct shift *shift)
{
    if (!is_near(row, shift) || row->difference->by_mean)
        return false;
    if (row->verdict == VERDICT_SAME)
        return difference_is_exact(row->difference) && shift->change != 0;
    if (shift->change < 0)
        return row->verdict == VERDICT_FASTER;
    return row->verdict == VERDICT_SLOWER || row->verdict == VERDICT_ACCEPTED;
}

/* The median change is a shift if most rows are near it, and enough of them surely moved. */
static struct shift confirmed_shift(const struct shift_row *rows, size_t count, struct shift shift)
{
    const size_t in_unit = shift.rows;
    shift.rows = 0;
    shift.verdict = VERDICT_SAME;
    size_t confirmed = 0;
    for (size_t i = 0; i < count; i++) {
        shift.rows += is_near(&rows[i], &shift);
        confirmed += confirms(&rows[i], &shift);
    }
    if (confirmed < FEWEST_SHIFTED_ROWS || 2 * shift.rows <= in_unit)
        return (struct shift){0};
    for (size_t i = 0; i < count; i++) {
        *rows[i].explained = confirms(&rows[i], &shift);
        if (*rows[i].explained)
            shift.verdict = MIN(shift.verdict, rows[i].verdict);
    }
    return shift;
}

struct shift shift_find(const struct shift_row *rows, size_t count, double user_share)
{
    const struct shift in_cycles = median_change(rows, count, UNIT_CYCLES);
    const struct shift in_ns = median_change(rows, count, UNIT_NS);
    const struct shift median = in_cycles.rows >= in_ns.rows ? in_cycles : in_ns;
    return user_share / median.share > MOST_USER_SHIFT ? (struct shift){0}
                                                       : confirmed_shift(rows, count, median);
}

struct shift shift_find_in_counts(const struct shift_row *rows, size_t count, double user_change)
{
    const struct shift median = median_change(rows, count, UNIT_INSTRUCTIONS);
    return user_change == median.change ? (struct shift){0} : confirmed_shift(rows, count, median);
}

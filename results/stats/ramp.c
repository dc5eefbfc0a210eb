#include "results/stats/ramp.h"

#include <glib.h>

#include "results/stats/constants.h"

/* In steps between points. With one point on the way, a step and an odd night explain it too. */
enum { SHORTEST_RAMP = 3 };

/* Over the logarithms before a point, with `i` its place. */
struct moments {
    double y, iy, yy;
};

struct line_fit {
    size_t from, to;
    double misfit;
};

/* The mean of the logarithms on one side of a ramp. */
struct plateau {
    double mean, count;
};

struct slope {
    size_t from, to;
    size_t end; /* of the levels that it was fitted to */
    struct plateau before, after;
    double scatter, dof;
};

static double logarithm_at(const struct levels *levels, size_t at)
{
    return log(level_cost(levels, at)->value + levels->offset);
}

/* A median of three drops a lone outlier, and keeps both edges and slopes. */
static struct moments *moments_of(const struct levels *levels, size_t from, size_t to)
{
    struct moments *sums = g_new0(struct moments, to - from + 1);
    for (size_t at = from, i = 0; at < to; at++, i++) {
        double y = logarithm_at(levels, at);
        if (at > from && at + 1 < to) {
            const double a = logarithm_at(levels, at - 1), b = logarithm_at(levels, at + 1);
            y = CLAMP(y, fmin(a, b), fmax(a, b));
        }
        sums[i + 1] =
            (struct moments){sums[i].y + y, sums[i].iy + (double)i * y, sums[i].yy + y * y};
    }
    return sums;
}

/* Least squares on a variable that is 0 up to `from`, and rises evenly to 1 at `to`. */
static struct line_fit fit_of(const struct moments *sums, size_t count, size_t from, size_t to)
{
    const double width = (double)(to - from), after = (double)(count - to), n = (double)count;
    const struct moments *all = &sums[count];
    const double x = (width - 1) / 2 + after,
                 xx = (width - 1) * (2 * width - 1) / (6 * width) + after;
    const double xy =
        (sums[to].iy - sums[from].iy - (double)from * (sums[to].y - sums[from].y)) / width +
        all->y - sums[to].y;
    const double explained = pow(xy - x * all->y / n, 2) / (xx - x * x / n);
    return (struct line_fit){from, to, fmax(all->yy - all->y * all->y / n - explained, 0)};
}

static struct line_fit best_fit(const struct moments *sums, size_t count, size_t least, size_t most)
{
    struct line_fit best = {.misfit = INFINITY};
    for (size_t from = 0; from < count; from++) {
        for (size_t to = from + least; to < count && to - from <= most; to++) {
            const struct line_fit fit = fit_of(sums, count, from, to);
            best = fit.misfit < best.misfit ? fit : best;
        }
    }
    return best;
}

static double misfit_of_constant(const struct moments *sums, size_t from, size_t to)
{
    return sums[to].yy - sums[from].yy - pow(sums[to].y - sums[from].y, 2) / (double)(to - from);
}

static double misfit_of_levels(const struct levels *levels, const struct moments *sums,
                               size_t first, size_t end)
{
    double misfit = 0;
    for (size_t from = first, to; from < end; from = to)
        misfit += misfit_of_constant(sums, from - first, (to = level_end(levels, from)) - first);
    return misfit;
}

/* Of the nights about the fitted line, which the median has not smoothed. */
static double scatter_about(const struct levels *levels, const struct slope *slope, size_t from,
                            size_t to)
{
    double squares = 0, own = 0;
    for (size_t at = from; at < to; at++) {
        const double way = (double)(CLAMP(at, slope->from, slope->to) - slope->from) /
                           (double)(slope->to - slope->from);
        const double line = slope->before.mean + way * (slope->after.mean - slope->before.mean);
        squares += pow(fmin(fabs(logarithm_at(levels, at) - line), levels->reach), 2);
        own += pow(fmax(level_cost(levels, at)->error, 0) / exp(line), 2);
    }
    return sqrt(fmax(squares / slope->dof, own / (double)(to - from)));
}

/*
 * A slope must fit as well as the levels do, and leave half the misfit of any one jump, which in
 * turn leaves half that of a constant.
 */
static bool find_slope(const struct levels *levels, size_t first, size_t end, struct slope *slope)
{
    const size_t count = end - first;
    if (levels->points[first].unit == UNIT_INSTRUCTIONS)
        return false;
    g_autofree struct moments *sums = moments_of(levels, first, end);
    const struct line_fit jump = best_fit(sums, count, 1, SHORTEST_RAMP - 1);
    if (!(2 * jump.misfit < misfit_of_constant(sums, 0, count)))
        return false;
    const struct line_fit fit = best_fit(sums, count, SHORTEST_RAMP, count);
    if (!(jump.misfit - fit.misfit > fmax(fit.misfit, pow(levels->reach, 2))) ||
        fit.misfit > misfit_of_levels(levels, sums, first, end))
        return false;
    const double before = (double)fit.from + 1, after = (double)(count - fit.to);
    *slope = (struct slope){first + fit.from,
                            first + fit.to,
                            end,
                            {sums[fit.from + 1].y / before, before},
                            {(sums[count].y - sums[fit.to].y) / after, after},
                            .dof = (double)count - 2};
    slope->scatter = scatter_about(levels, slope, first, end);
    return true;
}

static bool rises(const struct slope *slope)
{
    return slope->after.mean > slope->before.mean;
}

/* The longest through the step at `at`. Amid noise it may show only over three levels. */
static bool find_slope_at(const struct levels *levels, size_t at, struct slope *slope)
{
    bool found = false;
    for (size_t last = at, misses = 0;
         last < levels->count && !levels->points[last].barrier && misses < 2;
         last = level_end(levels, last)) {
        struct slope own;
        misses++;
        if (find_slope(levels, level_start(levels, at), level_end(levels, last), &own) &&
            own.from < at && last <= own.to) {
            *slope = own;
            found = true;
            misses = 0;
        }
    }
    return found;
}

static struct ramp ramp_of(const struct levels *levels, const struct slope *first,
                           const struct slope *last)
{
    const double base = exp(first->before.mean), new = exp(last->after.mean);
    const double base_error = base * first->scatter / sqrt(first->before.count),
                 error = hypot(base_error, new * last->scatter / sqrt(last->after.count));
    return (struct ramp){first->from,
                         last->to,
                         {base - levels->offset, base_error, new - levels->offset,
                          .by = estimate_of(new - base, error, fmin(first->dof, last->dof))}};
}

/* A step amid a host's wandering looks like a slope too, but is small or mostly of one night. */
bool ramp_find_at(const struct levels *levels, size_t at, const struct rules *gate,
                  struct ramp *ramp)
{
    struct slope first, last, next;
    if (!find_slope_at(levels, at, &first))
        return false;
    for (last = first; find_slope_at(levels, last.end, &next) && rises(&next) == rises(&first) &&
                       next.from <= last.to;)
        last = next;
    *ramp = ramp_of(levels, &first, &last);
    const double size = fabs(last.after.mean - first.before.mean);
    return size > log1p(gate->threshold) &&
           size > 2 * fabs(logarithm_at(levels, at) - logarithm_at(levels, at - 1));
}

/* No step vouches for this one, so it must last, and be one that the gate would fail. */
bool ramp_find_within(const struct levels *levels, size_t at, const struct rules *gate,
                      struct ramp *ramp)
{
    struct slope slope;
    if (!find_slope(levels, at, level_end(levels, at), &slope) ||
        slope.to - slope.from < LASTING_NIGHTS)
        return false;
    *ramp = ramp_of(levels, &slope, &slope);
    struct change *change = &ramp->change;
    const double ns = levels->points[at].pooled->cost[UNIT_NS][levels->statistic].value;
    change->margin = change->base * fmax(gate->threshold, gate->floor_ns / ns);
    change_set_bounds(change, gate->rows_judged);
    return change->least > change->margin || change->most < -change->margin;
}

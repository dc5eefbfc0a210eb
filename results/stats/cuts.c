#include "results/stats/cuts.h"

#include "results/stats/constants.h"
#include "results/stats/values.h"

/* A longest level keeps the time linear. The cuts that it forces are pruned. */
enum { LONGEST_PROPOSAL = 2 * LEVEL_NIGHTS, SHORTEST_LEVEL = 2 };

/* Over the points before one, without strays, in units of the jitter. */
struct running_sums {
    double count, sum, squares;
};

struct cutting {
    struct levels *levels;
    const struct level_rules *rules;
    struct running_sums *sums; /* one more than the points */
    bool *favoured;            /* for each point, whether it begins at a known place */
    size_t *cuts;              /* the points that begin a level, and then the end */
    size_t cut_count;
};

static double logarithm_at(const struct levels *levels, size_t at)
{
    return log(level_cost(levels, at)->value / levels->points[at].common + levels->offset);
}

double cuts_jitter(const struct levels *levels)
{
    g_auto(auto_values) jumps = {0};
    for (size_t i = 1; i < levels->count; i++)
        if (!levels->points[i].barrier)
            values_add(&jumps, fabs(logarithm_at(levels, i) - logarithm_at(levels, i - 1)));
    values_sort(&jumps);
    /* Among a few nights the upper quartile is the step itself. */
    const double quantile = jumps.count < LASTING_NIGHTS ? 0 : JUMP_QUANTILE;
    return fmax(values_quantile(&jumps, quantile) / JUMP_DEVIATIONS, 0);
}

static double usual_error(const struct levels *levels)
{
    g_auto(auto_values) errors = {0};
    for (size_t i = 0; i < levels->count; i++)
        values_add(&errors,
                   level_cost(levels, i)->error / (level_cost(levels, i)->value + levels->offset));
    return values_median(&errors);
}

/* Only a cost amid work, which is a difference, comes near zero. */
static double offset_of(const struct levels *levels)
{
    double offset = 0;
    for (size_t i = 0; i < levels->count; i++) {
        const struct cost *cost = level_cost(levels, i);
        offset = fmax(offset, STRAY_SCATTERS * fmax(cost->error, 0) - cost->value);
    }
    return offset;
}

/* Nothing disturbs a count, so none is a stray. */
static bool is_count(const struct levels *levels, size_t at)
{
    return levels->points[at].unit == UNIT_INSTRUCTIONS;
}

/* From the median of the points within `radius`. The window stays odd, so that it keeps an edge. */
static double distance_from_median(const struct levels *levels, size_t at, size_t from, size_t to,
                                   size_t radius)
{
    radius = CLAMP(MIN(at - from, to - 1 - at), 1, radius);
    const size_t middle = CLAMP(at, from + radius, to - 1 - radius);
    g_auto(auto_values) around = {0};
    for (size_t i = middle - radius; i <= middle + radius; i++)
        values_add(&around, logarithm_at(levels, i));
    return fabs(logarithm_at(levels, at) - values_median(&around));
}

/* One night may be any distance off. Two in a row are a level if they are far off. */
static bool is_stray(const struct levels *levels, size_t at, size_t from, size_t to)
{
    if (to - from <= SHORTEST_LEVEL || is_count(levels, at))
        return false;
    const double distance = distance_from_median(levels, at, from, to, 2);
    return distance > levels->reach &&
           (distance < log1p(PAIRED_STRAY_SHARE) ||
            distance_from_median(levels, at, from, to, 1) > levels->reach);
}

static size_t next_barrier(const struct levels *levels, size_t at)
{
    while (++at < levels->count && !levels->points[at].barrier)
        continue;
    return at;
}

static void mark_strays(struct levels *levels)
{
    for (size_t from = 0, to; from < levels->count; from = to) {
        to = next_barrier(levels, from);
        bool any_kept = false;
        for (size_t i = from; i < to; i++) {
            levels->points[i].stray = (any_kept || i + 1 < to) && is_stray(levels, i, from, to);
            any_kept |= !levels->points[i].stray;
        }
    }
}

static void sum_up(struct cutting *cutting, double deviation)
{
    const struct levels *levels = cutting->levels;
    for (size_t i = 0; i < levels->count; i++) {
        const struct running_sums *sums = &cutting->sums[i];
        const double kept = !levels->points[i].stray;
        const double x = kept * (logarithm_at(levels, i) - logarithm_at(levels, 0)) / deviation;
        cutting->sums[i + 1] =
            (struct running_sums){sums->count + kept, sums->sum + x, sums->squares + x * x};
    }
}

/* A step before a point may have come on any night since the last one that counted. */
static void place_points(struct cutting *cutting, const bool *known)
{
    struct levels *levels = cutting->levels;
    uint32_t earliest = levels->points->night;
    for (size_t i = 0; i < levels->count; i++) {
        struct level_point *point = &levels->points[i];
        point->begins = point->barrier;
        point->since = point->night;
        if (point->stray)
            continue;
        while (earliest < point->night && !known[earliest])
            earliest++;
        point->since = earliest++;
        cutting->favoured[i] = known[point->since];
    }
}

/* The squared deviations of these points from their mean; infinite if they are too few. */
static double misfit(const struct cutting *cutting, size_t from, size_t to)
{
    const struct running_sums *a = &cutting->sums[from], *b = &cutting->sums[to];
    const double count = b->count - a->count, sum = b->sum - a->sum;
    return count < SHORTEST_LEVEL ? INFINITY : b->squares - a->squares - sum * sum / count;
}

static double price_of_cut(const struct cutting *cutting, size_t at)
{
    return cutting->levels->points[at].stray
               ? INFINITY
               : CUT_PENALTY - cutting->favoured[at] * KNOWN_PLACE_BONUS;
}

/* Optimal partitioning: the cuts with the least sum of misfits and prices. */
static void propose_between(struct cutting *cutting, size_t from, size_t to)
{
    g_autofree double *best = g_new0(double, to - from + 1);
    g_autofree size_t *last_cut = g_new0(size_t, to - from + 1);
    for (size_t end = 1; end <= to - from; end++) {
        best[end] = INFINITY;
        for (size_t cut = end - MIN(end, LONGEST_PROPOSAL); cut < end; cut++) {
            const double total = best[cut] + misfit(cutting, from + cut, from + end);
            last_cut[end] = total < best[end] ? cut : last_cut[end];
            best[end] = MIN(total, best[end]);
        }
        best[end] += from + end < to ? price_of_cut(cutting, from + end) : 0;
    }
    for (size_t cut = last_cut[to - from]; cut; cut = last_cut[cut])
        cutting->levels->points[from + cut].begins = true;
}

/* Two counts that differ by more than their own errors need no further night. */
static bool is_jump_of_count(const struct levels *levels, size_t at)
{
    const struct cost *before = level_cost(levels, at - 1), *after = level_cost(levels, at);
    return is_count(levels, at) &&
           fabs(after->value - before->value) > STRAY_SCATTERS * hypot(before->error, after->error);
}

static bool is_between_exact(const struct levels *levels, size_t at)
{
    return level_is_exact(levels, at - 1) && level_is_exact(levels, at);
}

static void propose(struct cutting *cutting)
{
    struct levels *levels = cutting->levels;
    for (size_t from = 0, to; from < levels->count; from = to)
        propose_between(cutting, from, to = next_barrier(levels, from));
    for (size_t i = 0; i < levels->count; i++) {
        struct level_point *point = &levels->points[i];
        if (!point->barrier)
            point->begins =
                is_jump_of_count(levels, i) || (point->begins && !is_between_exact(levels, i));
        if (point->begins)
            cutting->cuts[cutting->cut_count++] = i;
    }
    cutting->cuts[cutting->cut_count] = levels->count;
}

/* Moves a cut to where it fits best between its neighbours, and gives what it explains there. */
static double settle(struct cutting *cutting, size_t index)
{
    struct level_point *points = cutting->levels->points;
    size_t *cut = &cutting->cuts[index];
    if (points[*cut].barrier || is_jump_of_count(cutting->levels, *cut))
        return 0;
    const size_t from = MAX(cut[-1], *cut - MIN(*cut, LEVEL_NIGHTS)),
                 to = MIN(cut[1], *cut + LEVEL_NIGHTS);
    double least = INFINITY;
    points[*cut].begins = false;
    for (size_t at = from + 1; at < to; at++) {
        const double total =
            misfit(cutting, from, at) + misfit(cutting, at, to) + price_of_cut(cutting, at);
        *cut = total < least ? at : *cut;
        least = MIN(total, least);
    }
    points[*cut].begins = true;
    return fmax(misfit(cutting, from, to) - least + CUT_PENALTY, 0);
}

/* A place that this cost alone chose is the best of as many as it has points. */
static bool holds(const struct cutting *cutting, size_t at)
{
    struct level_rules rules = *cutting->rules;
    if (!cutting->favoured[at])
        rules.sure.rows_judged *= (size_t)(FAMILY_ERROR / FALSE_STEP) * cutting->levels->count;
    return cutting->levels->points[at].barrier || level_is_step(cutting->levels, at, &rules);
}

/*
 * Removes each cut that is no step and weaker than its neighbours; those may be steps once their
 * levels have grown. `gains` receives what each cut explains. False once all are steps.
 */
static bool prune(struct cutting *cutting, double *gains)
{
    const size_t count = cutting->cut_count;
    g_autofree double *strengths = g_new(double, count + 1);
    strengths[0] = strengths[count] = INFINITY;
    for (size_t i = 1; i < count; i++)
        gains[i] = settle(cutting, i);
    for (size_t i = 1; i < count; i++)
        strengths[i] = holds(cutting, cutting->cuts[i]) ? INFINITY : fmin(gains[i], G_MAXDOUBLE);
    cutting->cut_count = 1;
    bool removed = false;
    for (size_t i = 1; i < count; i++) {
        removed = !removed && isfinite(strengths[i]) && strengths[i] <= strengths[i - 1] &&
                  strengths[i] <= strengths[i + 1];
        cutting->levels->points[cutting->cuts[i]].begins = !removed;
        if (!removed)
            cutting->cuts[cutting->cut_count++] = cutting->cuts[i];
    }
    cutting->cuts[cutting->cut_count] = cutting->levels->count;
    return cutting->cut_count < count;
}

/* A lasting level tells its strays better than their neighbours do, above all at its end. */
static void review_strays(struct levels *levels, size_t from, size_t to)
{
    if (to - from < LASTING_NIGHTS || is_count(levels, from))
        return;
    g_auto(auto_values) all = {0};
    for (size_t i = from; i < to; i++)
        values_add(&all, logarithm_at(levels, i));
    values_sort(&all);
    /* It is one of the points, so that some are kept. */
    const double median = all.items[all.count / 2];
    for (size_t i = from + !levels->points[from].barrier; i < to; i++)
        levels->points[i].stray = fabs(logarithm_at(levels, i) - median) > levels->reach;
}

double cuts_find(struct levels *levels, const struct level_rules *rules, const bool *known)
{
    if (!levels->count)
        return 0;
    g_autofree struct running_sums *sums = g_new0(struct running_sums, levels->count + 1);
    g_autofree bool *favoured = g_new0(bool, levels->count);
    g_autofree size_t *cuts = g_new(size_t, levels->count + 1);
    g_autofree double *gains = g_new0(double, levels->count);
    struct cutting cutting = {levels, rules, sums, favoured, cuts, 0};
    levels->offset = offset_of(levels);
    const double deviation = fmax(fmax(cuts_jitter(levels), usual_error(levels)), REPEAT_ERROR);
    levels->reach = fmax(STRAY_SCATTERS * deviation, STRAY_SHARE);
    mark_strays(levels);
    sum_up(&cutting, deviation);
    place_points(&cutting, known);
    propose(&cutting);
    while (prune(&cutting, gains))
        continue;
    for (size_t i = 0; i < cutting.cut_count; i++)
        review_strays(levels, cuts[i], cuts[i + 1]);
    double clearest = 0;
    for (size_t i = 1; i < cutting.cut_count; i++)
        clearest = fmax(clearest, fmax(gains[i], !levels->points[cuts[i]].barrier));
    return clearest;
}

void cuts_make_known(const struct levels *levels, bool *known)
{
    for (size_t i = 1; i < levels->count; i++)
        if (levels->points[i].begins && !levels->points[i].barrier)
            known[levels->points[i].since] = true;
}

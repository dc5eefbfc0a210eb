#include "results/stats/level.h"

#include <glib.h>

#include "results/stats/constants.h"

/* Which figure of the points is meant. */
struct figure_of {
    const struct levels *levels;
    enum unit unit;
    bool calmed; /* without what all system calls had in common that night */
};

struct stretch {
    size_t from, to;
};

/* Of one night about its level. */
struct spread {
    double share, dof;
    double inflation; /* of a level's error, where neighbouring nights are alike */
};

static const struct cost *cost_at(struct figure_of of, size_t at)
{
    return &of.levels->points[at].pooled->cost[of.unit][of.levels->statistic];
}

static double value_at(struct figure_of of, size_t at)
{
    return cost_at(of, at)->value / (of.calmed ? of.levels->points[at].common : 1);
}

static double count_kept(const struct levels *levels, struct stretch stretch)
{
    double count = 0;
    for (size_t i = stretch.from; i < stretch.to; i++)
        count += !levels->points[i].stray;
    return count;
}

/* From offsets, so that equal points have that very mean. */
static double mean_of(struct figure_of of, struct stretch stretch)
{
    double first = NAN, offsets = 0, count = 0;
    for (size_t i = stretch.from; i < stretch.to; i++) {
        if (of.levels->points[i].stray || isnan(value_at(of, i)))
            continue;
        first = count++ > 0 ? first : value_at(of, i);
        offsets += value_at(of, i) - first;
    }
    return first + offsets / count;
}

double level_mean(const struct levels *levels, enum unit unit, size_t from, size_t to)
{
    return mean_of((struct figure_of){levels, unit, false}, (struct stretch){from, to});
}

/* The nearest points before `at` that speak for its level, or with `wide` for its scatter. */
static struct stretch stretch_before(const struct levels *levels, size_t at, bool wide)
{
    size_t from = at - 1;
    while (at - from < LEVEL_NIGHTS && !level_is_exact(levels, at - 1) &&
           !(wide ? levels->points[from].barrier : levels->points[from].begins))
        from--;
    return (struct stretch){from, at};
}

static struct stretch stretch_after(const struct levels *levels, size_t at, bool wide)
{
    size_t to = at + 1;
    while (to < levels->count && to - at < LEVEL_NIGHTS && !level_is_exact(levels, at) &&
           !(wide ? levels->points[to].barrier : levels->points[to].begins))
        to++;
    return (struct stretch){at, to};
}

static size_t end_within(const struct levels *levels, size_t at, size_t limit)
{
    while (++at < limit && !levels->points[at].begins)
        continue;
    return at;
}

size_t level_start(const struct levels *levels, size_t end)
{
    while (end && !levels->points[--end].begins)
        continue;
    return end;
}

size_t level_end(const struct levels *levels, size_t at)
{
    return end_within(levels, at, levels->count);
}

struct residuals {
    double squares, neighbours; /* sums of products, of each with itself and with the one before */
    double own_squares;         /* of the nights' own errors */
    double count, level_count;
};

/* A stray counts as if it lay at half the reach: it shows that nights scatter, but not how far. */
static void add_residuals(struct residuals *sums, struct figure_of of, struct stretch level)
{
    const double mean = mean_of(of, level), scale = fabs(mean) + of.levels->offset;
    const double reach = of.levels->reach / 2, before = sums->count;
    double previous = 0;
    for (size_t i = level.from; i < level.to; i++) {
        double residual = (value_at(of, i) - mean) / scale;
        /* A level of exact counts says nothing of how the varying ones scatter. */
        if (isnan(residual) || (residual == 0 && level_is_exact(of.levels, i)))
            continue;
        residual = of.levels->points[i].stray ? CLAMP(residual, -reach, reach) : residual;
        sums->squares += residual * residual;
        sums->neighbours += residual * previous;
        sums->own_squares += pow(fmax(cost_at(of, i)->error, 0) / scale, 2);
        sums->count++;
        previous = residual;
    }
    sums->level_count += sums->count > before;
}

/* Nights may agree by chance, so their own errors are a floor, and lend degrees of freedom. */
static struct spread spread_of(struct figure_of of, struct stretch stretch)
{
    struct residuals sums = {0};
    for (size_t from = stretch.from, to; from < stretch.to; from = to) {
        to = end_within(of.levels, from, stretch.to);
        add_residuals(&sums, of, (struct stretch){from, to});
    }
    const double dof = sums.count - sums.level_count;
    const double seen = dof > 0 ? sums.squares / dof : 0;
    const double own = sums.count > 0 ? sums.own_squares / sums.count : 0;
    /* Less its standard error, so that independent nights seldom pay for it. */
    const double correlation =
        fmin(fmax(sums.neighbours / sums.squares - 1 / sqrt(sums.count), 0), MOST_CORRELATION);
    const double variance = fmax(seen, own);
    const double of_level = fmax(seen * (1 + correlation) / (1 - correlation), own);
    return (struct spread){sqrt(variance), fmax(dof + (own > 0 ? MOST_BORROWED_DOF : 0), 1),
                           variance > 0 ? sqrt(of_level / variance) : 1};
}

static struct cost cost_of_level(struct figure_of of, struct stretch level, struct spread spread)
{
    const double mean = mean_of(of, level);
    const double scatter = level_is_exact(of.levels, level.to - 1) && level.to - level.from == 1
                               ? 0
                               : spread.share * (fabs(mean) + of.levels->offset);
    return (struct cost){mean, scatter * spread.inflation / sqrt(count_kept(of.levels, level)),
                         scatter, (float)spread.dof, NAN};
}

/* Both errors come from one scatter. Split so, its degrees of freedom are also Welch's. */
static void share_dof(struct cost *a, struct cost *b)
{
    const double left = a->error * a->error, right = b->error * b->error;
    if (left > 0 && right > 0) {
        a->dof *= (float)(left / (left + right));
        b->dof *= (float)(right / (left + right));
    }
}

/* Without costs. The witnesses' floors are the level's, so that a busy sibling raises a doubt. */
static struct pooled pooled_of(const struct levels *levels, struct stretch level)
{
    const float count = (float)count_kept(levels, level);
    struct pooled pooled = {.draws = (uint32_t)count, .across_boots = count > 1};
    for (const struct level_point *point = levels->points + level.from;
         point < levels->points + level.to; point++) {
        if (point->stray)
            continue;
        pooled.quality = point->pooled->quality;
        pooled.revision = point->pooled->revision;
        pooled.count_varies |= point->pooled->count_varies;
        pooled.workers += point->pooled->workers;
        pooled.width_floor += point->pooled->width_floor / count;
        pooled.window_floor += point->pooled->window_floor / count;
        pooled.gap_share += point->pooled->gap_share / count;
    }
    for (enum unit unit = 0; unit < UNIT_COUNT; unit++)
        for (enum statistic statistic = 0; statistic < STATISTICS; statistic++)
            pooled.cost[unit][statistic] = (struct cost){NAN, NAN, NAN, NAN, NAN};
    return pooled;
}

static enum unit unit_between(const struct levels *levels, size_t at)
{
    const enum unit unit = levels->points[at].unit;
    return levels->points[at - 1].unit == unit ? unit : UNIT_NS;
}

/* Whichever statistic the levels are of, the difference has it as its typical cost. */
static struct difference difference_at(struct figure_of of, size_t at, struct rules rules)
{
    const struct levels *levels = of.levels;
    const struct stretch sides[] = {stretch_before(levels, at, false),
                                    stretch_after(levels, at, false)};
    const struct spread spread =
        spread_of(of, (struct stretch){stretch_before(levels, at, true).from,
                                       stretch_after(levels, at, true).to});
    struct pooled pooled[G_N_ELEMENTS(sides)];
    for (size_t i = 0; i < G_N_ELEMENTS(sides); i++) {
        pooled[i] = pooled_of(levels, sides[i]);
        pooled[i].across_boots = true;
        pooled[i].cost[UNIT_NS][TYPICAL].value =
            mean_of((struct figure_of){levels, UNIT_NS, of.calmed}, sides[i]);
        pooled[i].cost[of.unit][TYPICAL] = cost_of_level(of, sides[i], spread);
    }
    share_dof(&pooled[0].cost[of.unit][TYPICAL], &pooled[1].cost[of.unit][TYPICAL]);
    rules.typical_only = rules.same_cpu_model = true;
    rules.cycles_alike = of.unit == UNIT_CYCLES;
    return difference_between(&pooled[0], &pooled[1], &rules);
}

struct difference level_difference(const struct levels *levels, size_t at,
                                   const struct rules *rules)
{
    return difference_at((struct figure_of){levels, unit_between(levels, at), false}, at, *rules);
}

/* The least change of a level that lasted so many nights. Nothing makes a count stray for long. */
static double least_step(struct figure_of of, struct stretch before, double nights,
                         const struct level_rules *rules)
{
    const double base = mean_of(of, before);
    if (of.unit == UNIT_INSTRUCTIONS)
        return rules->size * base;
    const double ns = mean_of((struct figure_of){of.levels, UNIT_NS, of.calmed}, before);
    const double floor = (ns < TINY_STEP_NS ? rules->tiny_floor_ns : rules->floor_ns) *
                         (of.unit == UNIT_NS ? 1 : base / ns);
    const double least = fmax(rules->size * base, floor);
    return nights < LASTING_NIGHTS ? fmax(least, STRAY_SHARE * base) * LASTING_NIGHTS / nights
                                   : least;
}

/* A row that only stayed behind the other system calls has not moved. */
bool level_is_step(const struct levels *levels, size_t at, const struct level_rules *rules)
{
    const struct figure_of calmed = {levels, unit_between(levels, at), true},
                           raw = {levels, calmed.unit, false};
    const struct stretch before = stretch_before(levels, at, false),
                         after = stretch_after(levels, at, false);
    const double change = mean_of(calmed, after) - mean_of(calmed, before);
    if (level_is_exact(levels, at - 1) && level_is_exact(levels, at))
        return change != 0;
    const double nights = fmin(count_kept(levels, before), count_kept(levels, after));
    if (!(fabs(change) > least_step(calmed, before, nights, rules)) ||
        (mean_of(raw, after) - mean_of(raw, before)) / change < 0.5)
        return false;
    const struct difference difference = difference_at(calmed, at, rules->sure);
    return difference_is_clear(&difference);
}

void level_set_beside(const struct levels *levels, struct pooled *base, struct pooled *next)
{
    const struct stretch level = stretch_before(levels, levels->count, false),
                         recent = stretch_before(levels, levels->count, true);
    if (levels->statistic == TYPICAL)
        *base = pooled_of(levels, level);
    for (enum unit unit = 0; unit < UNIT_COUNT; unit++) {
        const struct figure_of of = {levels, unit, false};
        struct cost *from = &base->cost[unit][levels->statistic],
                    *to = &next->cost[unit][levels->statistic];
        if (recent.to - recent.from == 1) {
            *from = *cost_at(of, recent.from);
            continue;
        }
        *from = cost_of_level(of, level, spread_of(of, recent));
        if (isnan(from->value + to->value) || to->error >= from->scatter)
            continue;
        to->error = from->scatter;
        to->dof = from->dof;
        share_dof(from, to);
    }
}

#include "results/stats/together.h"

#include "results/stats/constants.h"
#include "results/stats/cuts.h"
#include "results/stats/values.h"

enum { POLISHES = 2 };

/* A mean has a long tail, so its step must be one that the gate would fail. */
struct level_rules together_rules(const struct rules *gate, enum statistic statistic)
{
    const struct rules sure = {gate->threshold * STEP_SURE_SIZE, gate->floor_ns * STEP_SURE_SIZE,
                               .rows_judged = gate->rows_judged};
    if (statistic == MEAN)
        return (struct level_rules){sure, gate->threshold, gate->floor_ns, gate->floor_ns};
    return (struct level_rules){sure, gate->threshold * STEP_SIZE, gate->floor_ns * STEP_FLOOR,
                                gate->floor_ns * TINY_STEP_FLOOR};
}

static bool is_of_one_kind(const struct levels *levels)
{
    for (size_t i = 0; i < levels->count; i++)
        if ((i && levels->points[i].barrier) || !(level_cost(levels, i)->value > 0))
            return false;
    return levels->count && levels->points->unit != UNIT_INSTRUCTIONS;
}

/* The system calls that most nights have, so that the median is always that of the same ones. */
static GPtrArray *choose_members(struct row_levels *rows, size_t count)
{
    size_t most = 0;
    for (size_t i = 0; i < count; i++)
        most = MAX(most, rows[i].is_system_call ? rows[i].of[TYPICAL].count : 0);
    GPtrArray *members = g_ptr_array_new();
    for (struct row_levels *row = rows; row < rows + count; row++)
        if (row->is_system_call && 4 * row->of[TYPICAL].count >= 3 * most &&
            is_of_one_kind(&row->of[TYPICAL]))
            g_ptr_array_add(members, &row->of[TYPICAL]);
    return members;
}

/* What the system calls of one night have in common, as a factor on their usual costs. */
struct common_night {
    struct values factors, errors;
    struct pooled pooled;
};

static struct cost *common_cost(struct common_night *night)
{
    return &night->pooled.cost[UNIT_NS][TYPICAL];
}

static void add_factors(const struct levels *member, struct common_night *nights)
{
    g_auto(auto_values) costs = {0};
    for (size_t i = 0; i < member->count; i++)
        values_add(&costs, level_cost(member, i)->value /
                               common_cost(&nights[member->points[i].night])->value);
    const double usual = values_median(&costs);
    for (size_t i = 0; i < member->count; i++) {
        struct common_night *night = &nights[member->points[i].night];
        values_add(&night->factors, level_cost(member, i)->value / usual);
        values_add(&night->errors, level_cost(member, i)->error / usual);
    }
}

/* Tukey's median polish. A night with too few calls gets NAN. */
static void polish(const GPtrArray *members, struct common_night *nights, size_t count)
{
    for (size_t i = 0; i < members->len; i++)
        add_factors(members->pdata[i], nights);
    for (struct common_night *night = nights; night < nights + count; night++) {
        const bool enough = night->factors.count >= FEWEST_NEIGHBOURS;
        common_cost(night)->value = enough ? values_median(&night->factors) : NAN;
        common_cost(night)->error = values_median(&night->errors);
        values_free(&night->factors);
        values_free(&night->errors);
    }
}

/* Takes the common factor out of a row, unless that leaves it less steady. */
static void calm(struct levels *member, const double *factors)
{
    const double before = cuts_jitter(member);
    for (size_t i = 0; i < member->count; i++)
        member->points[i].common = factors[member->points[i].night];
    if (cuts_jitter(member) > before)
        for (size_t i = 0; i < member->count; i++)
            member->points[i].common = 1;
}

/* `factors` receives how far each night lay off its level. */
static void find_common_steps(struct common_night *nights, size_t count, struct level_rules rules,
                              bool *known, double *factors)
{
    g_autofree struct level_point *points = g_new(struct level_point, count);
    struct levels common = {.points = points};
    for (uint32_t night = 0; night < count; night++) {
        factors[night] = 1;
        if (isnan(common_cost(&nights[night])->value))
            continue;
        points[common.count] = (struct level_point){&nights[night].pooled, 1, night,
                                                    .unit = UNIT_NS, .barrier = !common.count};
        common.count++;
    }
    cuts_find(&common, &rules, known);
    cuts_make_known(&common, known);
    for (size_t from = 0, to; from < common.count; from = to) {
        const double level = level_mean(&common, UNIT_NS, from, to = level_end(&common, from));
        for (size_t i = from; i < to; i++)
            factors[points[i].night] = level_cost(&common, i)->value / level;
    }
}

/*
 * Kernel entry is one question, however many calls show it. Its steps stay in the rows, and the
 * rest of what they have in common is noise. The cheapest calls rise most, so half a step counts
 * here.
 */
static void calm_system_calls(struct row_levels *rows, size_t count, const struct rules *gate,
                              bool *known, size_t night_count)
{
    g_autoptr(GPtrArray) members = choose_members(rows, count);
    if (members->len < FEWEST_NEIGHBOURS)
        return;
    g_autofree struct common_night *nights = g_new0(struct common_night, night_count);
    g_autofree double *factors = g_new(double, night_count);
    for (size_t i = 0; i < night_count; i++) {
        nights[i].pooled.quality = QUALITY_QUIET;
        common_cost(&nights[i])->value = 1;
    }
    for (int round = 0; round < POLISHES; round++)
        polish(members, nights, night_count);
    const struct level_rules rules = {
        {gate->threshold * STEP_SURE_SIZE, .rows_judged = MAX(gate->rows_judged / count, 1)},
        .size = gate->threshold * STEP_SIZE / 2};
    find_common_steps(nights, night_count, rules, known, factors);
    for (size_t i = 0; i < members->len; i++)
        calm(members->pdata[i], factors);
}

struct ranked_levels {
    struct levels *levels;
    double clearest;
};

static int clearest_first(const void *left, const void *right)
{
    const struct ranked_levels *a = left, *b = right;
    return (a->clearest < b->clearest) - (a->clearest > b->clearest)
               ?: (a->levels > b->levels) - (a->levels < b->levels);
}

/* A step of the typical cost is one of the mean too, so the mean is searched between those. */
static void bar_at_steps(struct levels *mean, const struct levels *typical)
{
    for (size_t i = 0, at = 0; i < mean->count; i++)
        for (; at < typical->count && typical->points[at].night <= mean->points[i].night; at++)
            mean->points[i].barrier |= typical->points[at].begins;
}

/* Each row is searched alone. Then the clearest places its steps first, and the others follow. */
void together_find(struct row_levels *rows, size_t count, const struct rules *gate, size_t nights)
{
    if (!count)
        return;
    g_autofree bool *known = g_new0(bool, nights);
    calm_system_calls(rows, count, gate, known, nights);
    const struct level_rules rules = together_rules(gate, TYPICAL),
                             of_mean = together_rules(gate, MEAN);
    g_autofree struct ranked_levels *ranked = g_new(struct ranked_levels, count);
    for (size_t i = 0; i < count; i++)
        ranked[i] = (struct ranked_levels){&rows[i].of[TYPICAL],
                                           cuts_find(&rows[i].of[TYPICAL], &rules, known)};
    qsort(ranked, count, sizeof *ranked, clearest_first);
    for (size_t i = 0; i < count && ranked->clearest > 0; i++) {
        cuts_find(ranked[i].levels, &rules, known);
        cuts_make_known(ranked[i].levels, known);
    }
    for (size_t i = 0; i < count; i++) {
        bar_at_steps(&rows[i].of[MEAN], &rows[i].of[TYPICAL]);
        cuts_find(&rows[i].of[MEAN], &of_mean, known);
    }
}

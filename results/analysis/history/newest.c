#include "results/analysis/history/newest.h"

#include "results/analysis/audit.h"
#include "results/meta.h"
#include "results/stats/constants.h"

/* Enough to find where the last level begins, and how nights scatter. */
enum { RECENT_NIGHTS = 3 * LEVEL_NIGHTS };

/* The nights before the newest whose costs compare with it. */
static struct night_span recent_span(const struct trends *trends)
{
    const uint32_t newest = (uint32_t)trends->night_count - 1;
    struct night_span span = {newest, newest};
    while (span.from && newest - span.from < RECENT_NIGHTS && !trends_break(trends, span.from))
        span.from--;
    return span;
}

static bool is_sound(const struct trend_night *night)
{
    bool sound = !night->distorted && !night->coarser_count;
    for (size_t i = 0; i < night->night->runs.count; i++) {
        const struct traces *traces = &night->night->runs.results[i]->traces;
        sound &= !traces->failure && !traces->verify_failure;
    }
    return sound;
}

/* A night's trouble fails that night, and not the next one as well. */
uint32_t newest_reference(const struct trends *trends)
{
    const struct night_span span = recent_span(trends);
    for (uint32_t night = span.to; night-- > span.from;)
        if (is_sound(&trends->nights[night]))
            return night;
    return span.to - 1;
}

/*
 * One night makes no level: so of the last two, the one that found the row in the better state. A
 * row that is back is set against the last that measured it, however long it was away.
 */
static uint32_t base_night(const struct trends *trends, size_t row)
{
    const uint32_t newest = (uint32_t)trends->night_count - 1;
    uint32_t last = newest - 1;
    if (trends_standing(trends, newest, row) > STANDING_UNMEASURED)
        for (uint32_t night = last;
             night-- && trends_standing(trends, last, row) <= STANDING_UNMEASURED;)
            last = trends_standing(trends, night, row) > STANDING_UNMEASURED ? night : last;
    return last && trends_standing(trends, last - 1, row) > trends_standing(trends, last, row)
               ? last - 1
               : last;
}

static struct levels up_to(struct levels levels, uint32_t night)
{
    while (levels.count && levels.points[levels.count - 1].night > night)
        levels.count--;
    return levels;
}

static void forget_costs(struct pooled *pooled)
{
    for (enum unit unit = 0; unit < UNIT_COUNT; unit++)
        for (enum statistic statistic = 0; statistic < STATISTICS; statistic++)
            pooled->cost[unit][statistic].value = NAN;
}

/* Puts the row's level in place of BASE. Without a level, one night's bound stands in. */
static bool set_base(struct matched *matched, const struct trends *trends,
                     const struct row_levels *all_levels, struct night_span span)
{
    const size_t row = keys_find(&trends->keys, matched->row->key);
    const uint32_t night = base_night(trends, row);
    struct pooled_row *base = &matched->side[BASE], *new = &matched->side[NEW];
    base->seen = trends_at(trends, night, row)->seen;
    base->pooled = trends_at(trends, night, row)->pooled;
    if (!up_to(all_levels[row].of[TYPICAL], night).count || !base->seen.ok) {
        const bool compares = night >= span.from && !trends->nights[night].distorted;
        if (!compares || !base->seen.ok)
            forget_costs(&base->pooled);
        return compares || !base->seen.ok || !new->seen.ok;
    }
    for (enum statistic statistic = 0; statistic < STATISTICS; statistic++) {
        const struct levels levels = up_to(all_levels[row].of[statistic], night);
        if (levels.count)
            level_set_beside(&levels, &base->pooled, &new->pooled);
    }
    side_describe(&base->seen, &base->pooled);
    base->seen.left_out = base->seen.mostly_noisy = false;
    return true;
}

/*
 * The rise left the level with the strays that end it, if they lie above it. It dates from the
 * first of those that have cost as much as the newest ever since.
 */
static void add_rise(struct row_steps *steps, const struct trends *trends,
                     const struct row_levels *all_levels, const struct compared *compared,
                     const struct rules *gate)
{
    const size_t row = keys_find(&trends->keys, compared->row->key);
    const struct difference *difference = &compared->difference;
    const enum statistic statistic = difference->by_mean ? MEAN : TYPICAL;
    const struct levels *levels = &all_levels[row].of[statistic];
    const struct change *change = &difference->of[statistic];
    struct row_step step = {.index = row, .night = (uint32_t)trends->night_count - 1};
    step.last_before = step.night - 1;
    bool alike = true;
    for (size_t at = levels->count; at-- > 0;) {
        const struct level_point *point = &levels->points[at];
        const double cost = point->pooled->cost[difference->unit][statistic].value;
        step.last_before = point->night;
        if (point->begins || cost < change->base + change->by.value / 2)
            break;
        alike &= fabs(cost - change->new) <= levels->reach * (change->new + levels->offset);
        step.night = alike ? point->night : step.night;
    }
    row_steps_add_last_level(steps, trends, row, levels, gate);
    row_steps_add_unconfirmed(steps, trends, step, difference);
}

/* Without a level no row has a cost to compare, and the lack says so once. */
static void drop_untimed_caveat(struct pair *pair)
{
    size_t kept = 0;
    for (size_t i = 0; i < pair->objection_count; i++)
        if (pair->objections[i].kind != CAVEAT_UNTIMED)
            pair->objections[kept++] = pair->objections[i];
    pair->objection_count = kept;
}

/* For an experiment the count is only a limit. */
static bool lacks_boots(const struct night *night)
{
    const struct result *run = logbook_result(night);
    return !experiment_made(run) && (double)night->runs.count < meta_number(run, "boot.count");
}

struct newest newest_judge(const struct trends *trends, const struct newest_rules *rules,
                           struct row_steps *steps)
{
    if (trends->night_count < 2)
        return (struct newest){.lack = NEWEST_LACKS_EARLIER, .verdict = VERDICT_INCONCLUSIVE};
    const struct night *night = trends->nights[trends->night_count - 1].night;
    const struct night_span span = recent_span(trends);
    struct row_levels *levels = trends_find_levels(trends, span, &rules->gate);
    struct newest newest = {
        pair_match(trends->nights[newest_reference(trends)].night->runs, night->runs),
        .lack = lacks_boots(night) ? NEWEST_LACKS_BOOTS : NEWEST_LACKS_NOTHING};
    struct pair *pair = &newest.pair;
    for (size_t i = 0; i < pair->row_count; i++)
        if (!set_base(&pair->matched[i], trends, levels, span))
            newest.lack = NEWEST_LACKS_LEVEL;
    pair_count_timed(pair);
    pair_judge(pair, &rules->options, pair->timed_count * rules->machines_judged);
    pair_conclude(pair, &rules->options, pair->timed_count * rules->machines_judged);
    audit_pairs(pair, 1, false);
    if (newest.lack == NEWEST_LACKS_LEVEL)
        drop_untimed_caveat(pair);
    for (size_t i = 0; i < pair->row_count; i++)
        if (pair->rows[i].verdict == VERDICT_SLOWER)
            add_rise(steps, trends, levels, &pair->rows[i], &rules->gate);
    trends_free_levels(trends, levels);
    newest.verdict = MIN(pair->verdict, newest.lack ? VERDICT_INCONCLUSIVE : VERDICT_SKIPPED);
    return newest;
}

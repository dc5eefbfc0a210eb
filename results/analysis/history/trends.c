#include "results/analysis/history/trends.h"

#include "results/clocking.h"
#include "results/counts.h"
#include "results/meta.h"
#include "results/working_set.h"
#include "util/memory.h"

void trends_add(struct trends *trends, const struct night *night)
{
    struct trend_night *added = APPEND(trends->nights, trends->night_count);
    for (size_t i = 0; i < night->runs.count; i++) {
        const struct result *run = night->runs.results[i];
        added->distorted |= meta_is_traced(run) || meta_switched_clocksource(run) ||
                            meta_number(run, "entry.changed_rows") > 0;
        added->reads_device |= clocking_reads_device(run);
        EACH_ROW (row, run) {
            if (keys_has(&trends->keys, row->key))
                continue;
            const struct row *lasting = row_lasting(row);
            *APPEND(trends->rows, trends->row_count) = lasting;
            keys_add(&trends->keys, lasting->key);
        }
    }
    struct side side = side_of(night->runs);
    added->night = night;
    added->rows = side_pool(&side, &trends->keys);
    added->row_count = trends->row_count;
    for (size_t i = 0; i < added->row_count; i++)
        g_clear_pointer(&added->rows[i].left_out, g_free);
    side_free(&side);
}

void trends_free(struct trends *trends)
{
    for (size_t i = 0; i < trends->night_count; i++)
        g_free(trends->nights[i].rows);
    g_free(trends->nights);
    g_free(trends->rows);
    keys_free(&trends->keys);
}

const struct pooled_row *trends_at(const struct trends *trends, size_t night, size_t row)
{
    static const struct pooled_row absent;
    return row < trends->nights[night].row_count ? &trends->nights[night].rows[row] : &absent;
}

enum standing trends_standing(const struct trends *trends, size_t night, size_t row)
{
    static const enum standing by_entry[] = {[ENTRY_UNKNOWN] = STANDING_MEASURED,
                                             [ENTRY_USER] = STANDING_USER,
                                             [ENTRY_KERNEL] = STANDING_KERNEL};
    const struct side_row *seen = &trends_at(trends, night, row)->seen;
    if (!seen->runs)
        return STANDING_ABSENT;
    return seen->ok < seen->runs ? STANDING_UNMEASURED : by_entry[side_entry(seen)];
}

bool trends_has_figure(const struct trends *trends, size_t night, size_t row)
{
    const struct pooled_row *own = trends_at(trends, night, row);
    const struct pooled *pooled = &own->pooled;
    if (!own->seen.ok || own->seen.untimed || trends->nights[night].distorted)
        return false;
    return pool_is_counted(pooled) || (pooled->quality != QUALITY_NOISY && !pooled->lost_cpu &&
                                       !isnan(side_cost(pooled, UNIT_NS, TYPICAL)));
}

const char *trends_break(const struct trends *trends, size_t night)
{
    const struct result *before = trends_result(trends, night - 1),
                        *after = trends_result(trends, night);
    const char *key = meta_revision(before) != meta_revision(after) ? "method.revision" : NULL;
    for (size_t row = 0; !key && meta_is_exact(after) && row < trends->row_count; row++)
        if (trends_standing(trends, night - 1, row) && trends_standing(trends, night, row))
            key = counts_unlike(before, after, &trends->rows[row]->key);
    return key;
}

/* Cycles are steadier than time, where they describe the cost and come from one source. */
static enum unit unit_of(const struct trends *trends, size_t night, size_t row, bool same_source)
{
    const struct pooled *pooled = &trends_at(trends, night, row)->pooled;
    if (pool_is_counted(pooled))
        return UNIT_INSTRUCTIONS;
    const bool in_cycles =
        same_source && pooled->quality == QUALITY_QUIET &&
        pooled->cost[UNIT_CYCLES][TYPICAL].value > 0 &&
        !clocking_is_off_core(trends->rows[row], trends->nights[night].reads_device) &&
        !working_set_of(&trends->rows[row]->key).size;
    return in_cycles ? UNIT_CYCLES : UNIT_NS;
}

static void add_point(struct levels *levels, const struct trends *trends, size_t row,
                      struct level_point point)
{
    if (isnan(point.pooled->cost[point.unit][levels->statistic].value))
        return;
    const struct level_point *last = levels->count ? &levels->points[levels->count - 1] : NULL;
    const enum entry entry = side_entry(&trends_at(trends, point.night, row)->seen),
                     before = last ? side_entry(&trends_at(trends, last->night, row)->seen) : entry;
    point.barrier = !last || last->unit != point.unit || (entry && before && entry != before);
    *APPEND(levels->points, levels->count) = point;
}

static void add_points(struct row_levels *levels, const struct trends *trends, uint32_t night,
                       bool same_source)
{
    for (size_t row = 0; row < trends->row_count; row++) {
        if (!trends_has_figure(trends, night, row))
            continue;
        const struct pooled_row *own = trends_at(trends, night, row);
        const struct level_point point = {&own->pooled, 1, night,
                                          .unit = unit_of(trends, night, row, same_source)};
        levels[row].is_system_call = own->seen.crossings == 1U << CROSSING_SYSCALL &&
                                     key_is_usual_on(&trends->rows[row]->key, AXIS_THREADS) &&
                                     point.unit == UNIT_CYCLES;
        for (enum statistic statistic = 0; statistic < STATISTICS; statistic++)
            add_point(&levels[row].of[statistic], trends, row, point);
    }
}

struct row_levels *trends_find_levels(const struct trends *trends, struct night_span span,
                                      const struct rules *gate)
{
    struct row_levels *levels = g_new0(struct row_levels, trends->row_count);
    for (size_t row = 0; row < trends->row_count; row++)
        levels[row].of[MEAN].statistic = MEAN;
    for (uint32_t night = span.from; night < span.to; night++)
        add_points(levels, trends, night,
                   meta_agrees(trends_result(trends, night), trends_result(trends, span.to - 1),
                               "cycles.source"));
    together_find(levels, trends->row_count, gate, span.to);
    return levels;
}

void trends_free_levels(const struct trends *trends, struct row_levels *levels)
{
    for (size_t row = 0; row < trends->row_count; row++)
        for (enum statistic statistic = 0; statistic < STATISTICS; statistic++)
            g_free(levels[row].of[statistic].points);
    g_free(levels);
}

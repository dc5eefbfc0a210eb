#include "results/analysis/history/course.h"

#include "util/memory.h"

static void add_level(struct course *course, const struct levels *levels, size_t from, size_t to)
{
    struct course_point shared = {.unit = levels->points[from].unit};
    for (enum unit unit = 0; unit < UNIT_COUNT; unit++)
        shared.level[unit] = (float)level_mean(levels, unit, from, to);
    for (const struct level_point *point = levels->points + from; point < levels->points + to;
         point++) {
        struct course_point *added = APPEND(course->points, course->count);
        *added = shared;
        added->night = point->night;
        added->stray = point->stray;
        for (enum unit unit = 0; unit < UNIT_COUNT; unit++)
            added->value[unit] = (float)point->pooled->cost[unit][TYPICAL].value;
    }
}

void course_extend(struct course *course, const struct trends *trends, size_t row,
                   const struct levels *levels)
{
    const size_t first = course->count;
    for (size_t from = 0, to; from < levels->count; from = to)
        add_level(course, levels, from, to = level_end(levels, from));
    for (size_t i = first; i < course->count; i++)
        course->points[i].in_kernel =
            trends_standing(trends, course->points[i].night, row) == STANDING_KERNEL;
}

enum unit course_unit(const struct course *course)
{
    for (size_t i = 0; i < course->count; i++)
        if (course->points[i].unit != course->points->unit)
            return UNIT_NS;
    return course->count ? course->points->unit : UNIT_NS;
}

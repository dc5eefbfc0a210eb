/* What a plot needs of a row's typical cost, in little memory: a fleet's history has millions. */
#pragma once

#include "results/analysis/history/trends.h"

struct course_point {
    uint32_t night;
    bool stray, in_kernel;
    float value[UNIT_COUNT], level[UNIT_COUNT];
    enum unit unit; /* in which its level was found */
};

struct course {
    const struct row *row;
    struct course_point *points;
    size_t count;
};

void course_extend(struct course *course, const struct trends *trends, size_t row,
                   const struct levels *levels);
/* That of all its points; ns if they differ. */
enum unit course_unit(const struct course *course);

/* One machine's rows, night by night, and the levels of their costs. */
#pragma once

#include "results/analysis/side.h"
#include "results/set/logbook.h"
#include "results/stats/together.h"

struct trend_night {
    const struct night *night;
    struct pooled_row *rows; /* for the keys that were known by then */
    size_t row_count;
    bool distorted; /* by a tracer, or by a change of the machine during a run */
    bool reads_device;
};

/* Zeroed means empty; `g_auto(auto_trends)` frees it. */
typedef struct trends {
    struct trend_night *nights;
    size_t night_count;
    struct keys keys;
    const struct row **rows; /* for each key */
    size_t row_count;
} auto_trends;

/* How a night found a row, from worst to best. */
enum standing {
    STANDING_ABSENT,
    STANDING_UNMEASURED,
    STANDING_KERNEL,
    STANDING_MEASURED, /* with its entry unknown */
    STANDING_USER
};

/* The nights from `from` up to `to`. */
struct night_span {
    uint32_t from, to;
};

/* Its results have their rows, which may be dropped afterwards. */
void trends_add(struct trends *trends, const struct night *night);
void trends_free(struct trends *trends);

/* Zeroed where the night lacks the row. */
const struct pooled_row *trends_at(const struct trends *trends, size_t night, size_t row);
enum standing trends_standing(const struct trends *trends, size_t night, size_t row);
/* Whether the night's figure of the row is its cost, and no mere bound or emulated time. */
bool trends_has_figure(const struct trends *trends, size_t night, size_t row);
/* The key of meta.csv by which this night's costs do not compare with the one's before; or NULL. */
const char *trends_break(const struct trends *trends, size_t night);

/* The levels of each row, over nights with no break among them. */
struct row_levels *trends_find_levels(const struct trends *trends, struct night_span span,
                                      const struct rules *gate);
void trends_free_levels(const struct trends *trends, struct row_levels *levels);

static inline const struct result *trends_result(const struct trends *trends, size_t night)
{
    return logbook_result(trends->nights[night].night);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(auto_trends, trends_free)

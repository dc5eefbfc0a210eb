/* The results of one report: their names, how they group into CPUs and boots, and the baseline. */
#ifndef REPORT_VIEW_H
#define REPORT_VIEW_H

#include "report/report.h"
#include "report/rows.h"

/* Results that pool as boots of one configuration. */
struct setup {
    const struct run **runs;
    size_t count;
    char *state; /* what tells it from the CPU's other setups: boot options, or else a name */
};

struct cpu_model {
    struct setup *setups;
    size_t count;
    const struct setup *baseline; /* NULL when --baseline names none of them */
};

struct view {
    const struct report_options *options;
    struct run *runs;
    size_t count;
    const struct run *baseline;
    struct cpu_model *cpus;
    size_t cpu_count;
    const char *unit;          /* of every time: "ns", or "units" under --relative */
    struct words unit_meaning; /* "" for ns */
    double floor;              /* in that unit: a smaller change between results is none */
};

/* False has set fail_message(). Free the view either way. */
bool view_init(struct view *view, const struct result *results, size_t count,
               const struct report_options *options);
void view_free(struct view *view);

/*
 * Divides every time by the cost of one row of the baseline, and removes all other absolute
 * figures. The sections then have nothing to leak. False has set fail_message().
 */
bool view_make_relative(struct view *view, struct result *results);

#endif

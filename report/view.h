/* A set of results with all that a report asks of the analysis. False has set fail_message(). */
#pragma once

#include "report/bound.h"
#include "results/analysis/bill/bills.h"
#include "results/analysis/clock_choice.h"
#include "results/analysis/clock_faults.h"
#include "results/analysis/contrast.h"
#include "results/analysis/raw_counter.h"
#include "results/set/selection.h"

/* Zeroed means the defaults. */
struct report_options {
    int format;                /* an index into report_format_names */
    const char *folder;        /* where to write the page too */
    const char *baseline;      /* a label, host, boot option or folder */
    const struct rates *rates; /* for the share of a core; or NULL */
    struct selection selection;
    const char *title; /* or NULL */
    bool relative;
    bool full; /* print all that the page has */
};

/* Taken before --relative withholds the figures that it rests on. */
struct clock_view {
    struct clock_faults faults;
    bool has_suite; /* if not, the rest is empty */
    struct clock_choice choices[CLOCK_CHOICES];
    struct raw_counter counter;
};

struct view {
    const struct report_options *options;
    /* The same results with all their rows, by which figures are judged; itself if it has all. */
    struct view *whole;
    struct set whole_set;
    struct run *runs;
    size_t count;
    struct clock_view *clocks; /* one for each run */
    const struct run *baseline;
    /* For each measure, what the others of it are set against: the baseline, else the first. */
    const struct run *anchors[MEASURES];
    struct matrix matrix;
    GHashTable *traits; /* from a case's name to its enum trait bits */
    struct bills bills;

    /* Of several results. */
    struct keys *differing;    /* for each run, the rows whose cost differs from the baseline's */
    struct cost_range *ranges; /* of the precise clock and of kernel entry */
    size_t range_count;
    struct cost_range any_range; /* without those, of the first row that two results compare in */

    const char *unit;         /* of every time: "ns", or "units" under --relative */
    const char *unit_meaning; /* "" for ns */
    enum bound unit_bound;
    double floor; /* in that unit: a smaller change between results is none */
};

enum { USUAL_PATHS = 3 };
extern const char *const usual_paths[USUAL_PATHS];

/* The set keeps the selected rows only. Free the view whether or not this succeeds. */
bool view_open(struct view *view, struct set *set, const struct report_options *options);
/* Draws up the bills, unless rows are selected, and sets several results against each other. */
void view_compare(struct view *view, const struct set *set, double floor_ns);
void view_free(struct view *view);

/* What a chosen row is set against comes from here, so that no choice moves a figure. */
static inline const struct run *view_whole_run(const struct view *view, const struct run *run)
{
    return &view->whole->runs[run - view->runs];
}

/* Whether the row's cost is a bound in the view's unit, which may be one itself. */
static inline enum bound view_bound(const struct view *view, const struct row *row)
{
    return bound_against(bound_of(row), view->unit_bound);
}

/* What such costs are in; where there are none, what the cells give in their place. */
static inline const char *view_unit(const struct view *view, enum measure measure)
{
    return measure == MEASURE_TIME           ? view->unit
           : measure == MEASURE_INSTRUCTIONS ? "instructions"
                                             : "entry";
}

/* Of several results: whether the row differs from the baseline's in cost; in anything. */
bool view_cost_differs(const struct view *view, const struct run *run, struct key key);
bool view_row_differs(const struct view *view, const struct run *run, struct key key);
/* Whether its costs may share an axis with those of the other results of its measure. */
bool view_shares_axis(const struct view *view, const struct run *run);

static inline const struct clock_view *view_clocks(const struct view *view, const struct run *run)
{
    return &view->clocks[run - view->runs];
}

/* What the raw counter would replace: the clock for the shortest interval, or NULL. */
static inline const struct row *view_finest_clock(const struct clock_view *clocks)
{
    const struct row *row = clocks->choices[CLOCK_CHOICES - 1].row;
    return row && row_has(row, TRAIT_PRECISE_TIME) && !clock_faults_is_stuck(row) ? row : NULL;
}

uint32_t view_case_traits(const struct view *view, const struct key *key);
/* Whether the key's case has all these traits. */
bool view_case_has(const struct view *view, const struct key *key, uint32_t traits);
/* The name of the headline case that has these traits, or "". */
const char *view_headline(const struct view *view, uint32_t traits);
/* The rows of all the results. */
struct keys view_keys(const struct view *view);
/* All of them if there are at most `limit`; else the headline cases, or failing those the first. */
struct keys view_select(const struct view *view, const struct keys *keys, size_t limit);

#define EACH_RUN(each, view)                                                                       \
    for (const struct run *(each) = (view)->runs; (each) < (view)->runs + (view)->count; (each)++)

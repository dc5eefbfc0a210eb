/* Plots of values with intervals, drawn by gnuplot. Any text is safe in them. */
#pragma once

#include "report/bound.h"
#include "results/stats/estimate.h"
#include "util/strings.h"

enum plot_kind {
    PLOT_ROWS,   /* a labelled line per category, with the values across */
    PLOT_BARS,   /* the same, as bars from zero */
    PLOT_STACK,  /* a bar per category, in parts; its other points are totals */
    PLOT_CURVES, /* the values upward, joined over a numeric x */
    PLOT_TREND,  /* unjoined values over the categories, with their levels as lines */
    PLOT_SCATTER /* labelled points, with positive times in ns on two log axes */
};

struct plot_series {
    const char *name;
    const char *path; /* by which all its calls are made, and whose colour it takes; or NULL */
};

struct plot_point {
    size_t series;
    double position; /* the category's index, or x */
    struct estimate value;
    double box_lo, box_hi; /* a thick inner range, or the ends of a stack's part; or NAN */
    double level;          /* PLOT_TREND */
    enum bound bound;
    enum bound position_bound; /* PLOT_SCATTER */
    const char *label;         /* PLOT_SCATTER; for PLOT_TREND, of a step just before it, or NULL */
    const char *figure;        /* the value as it is written; NULL for that of plot_figure() */
    bool in_kernel;            /* its call entered the kernel, although it need not */
};

struct plot {
    enum plot_kind kind;
    const char *name;        /* of the files, such as plot-NAME.svg: letters, digits and dashes */
    const char *title;       /* drawn in the image */
    const char *caption;     /* shown under it on the page */
    const char *value_label; /* with the unit */
    const char *x_label;     /* where the values run upward */
    struct strings subtitle; /* lines that say where it was measured */
    struct strings credits;  /* lines that say whose figures it shows */
    const char *lines_note;  /* what its lines are; NULL for 95% intervals */
    const char *kernel_note; /* what the mark of `in_kernel` means; NULL for the usual */
    enum unit unit;          /* of the costs that it takes */
    bool has_ranges;         /* its values' ends are no intervals, and so give no ± */
    bool log_values;         /* applies only if all values are positive and span a decade */
    bool log_x;
    bool is_files_only;   /* it is drawn, but the page leaves it out */
    const char *rest;     /* of a stack: the series that is drawn in grey, or NULL */
    double reference;     /* a value to rule a line at, such as 0 for differences; or NAN */
    const double *limits; /* PLOT_SCATTER: times to mark on both axes at once, the longest first */
    size_t limit_count;
    struct plot_series *series;
    size_t series_count;
    struct strings categories;
    struct plot_point *points;
    size_t point_count;
    GHashTable *sources; /* the results that it shows, where a page keeps track; or NULL */
};

/* Declares a series, and gives its name. `path` may be NULL. */
const char *plot_series(struct plot *plot, const char *name, const char *path);
/* Series and categories appear in the order of first use. An unknown value adds nothing: NULL. */
struct plot_point *plot_add(struct plot *plot, const char *series, const char *category,
                            struct estimate value);
struct plot_point *plot_add_xy(struct plot *plot, const char *series, double x,
                               struct estimate value);
/* Adds a part to the category's stack, on the side of its sign. Its figure has the interval. */
struct plot_point *plot_stack(struct plot *plot, const char *series, const char *category,
                              struct estimate amount, enum bound bound);
/* A bound has arrows toward the truth in place of its interval. Gives `point`, or takes NULL. */
struct plot_point *plot_bound(struct plot_point *point, enum bound bound);
/* Whether two plots with rows have the same values, in the same rows and series. */
bool plot_repeats(const struct plot *plot, const struct plot *other);
/* The old title leads the subtitle, so that the plot still says what it shows. */
void plot_retitle(struct plot *plot, const char *title);
void plot_free(struct plot *plot);

/* The point's value with the digits of the tables: "25.00 ±0.25" or "≤1980"; if brief, "25.0". */
const char *plot_figure(const struct plot *plot, const struct plot_point *point, bool brief);
/* Alternative text: what the plot shows, with its main values. It is raw, and interned. */
const char *plot_description(const struct plot *plot);

static inline bool plot_has_rows(const struct plot *plot)
{
    return plot->kind <= PLOT_STACK;
}

#define EACH_POINT(each, plot)                                                                     \
    for (const struct plot_point *(each) = (plot)->points;                                         \
         (each) != (plot)->points + (plot)->point_count; (each)++)

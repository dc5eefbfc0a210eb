/* Plots of values with intervals, drawn by gnuplot. Any text is safe in them. */
#pragma once

#include "report/bound.h"
#include "results/stats/estimate.h"
#include "util/strings.h"

enum plot_kind {
    PLOT_ROWS,   /* a labelled line per category, with the values across */
    PLOT_CURVES, /* the values upward, joined over a numeric x */
    PLOT_TREND,  /* unjoined values over the categories, with their levels as lines */
    PLOT_SCATTER /* labelled points, with positive times in ns on two log axes */
};

struct plot_point {
    size_t series;
    double position; /* the category's index, or x */
    struct estimate value;
    double box_lo, box_hi; /* PLOT_ROWS: a thick inner range, or NAN */
    double level;          /* PLOT_TREND */
    enum bound bound;
    enum bound position_bound; /* PLOT_SCATTER */
    const char *label;         /* PLOT_SCATTER; for PLOT_TREND, of a step just before it, or NULL */
};

struct plot {
    enum plot_kind kind;
    const char *name;  /* of the files, plot-NAME.svg and .png: letters, digits and dashes */
    const char *title; /* drawn in the image, and its alternative text */
    const char *caption;
    const char *value_label; /* with the unit */
    const char *x_label;     /* unless PLOT_ROWS */
    enum unit unit;          /* of the costs that it takes */
    bool log_values;         /* applies only if all values are positive and span a decade */
    bool log_x;
    bool unstacked;       /* PLOT_ROWS: each category has one point, which stands on its line */
    bool is_stack;        /* PLOT_ROWS: its boxes are bars, and its other points their totals */
    const char *rest;     /* of a stack: the series that is drawn in grey, or NULL */
    double reference;     /* a value to rule a line at, such as 0 for differences; or NAN */
    const double *limits; /* PLOT_SCATTER: times to mark on both axes at once, the longest first */
    size_t limit_count;
    struct strings series, categories;
    struct plot_point *points;
    size_t point_count;
};

/* Series and categories appear in the order of first use. An unknown value adds nothing: NULL. */
struct plot_point *plot_add(struct plot *plot, const char *series, const char *category,
                            struct estimate value);
struct plot_point *plot_add_xy(struct plot *plot, const char *series, double x,
                               struct estimate value);
/* Adds a bar to the category's stack, on the side of its sign. Its end bears the interval. */
void plot_stack(struct plot *plot, const char *series, const char *category, struct estimate amount,
                enum bound bound);
/* A bound has arrows toward the truth in place of its interval. `point` may be NULL. */
void plot_bound(struct plot_point *point, enum bound bound);
/* Alternative text: what the plot shows, with its main values. It is raw, and interned. */
const char *plot_description(const struct plot *plot);
void plot_free(struct plot *plot);

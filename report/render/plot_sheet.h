/*
 * A plot while its script and data are written. Users' text goes into `set label`, the axes' labels
 * and the data's columns, and nowhere else: gnuplot reads a script's tic labels as formats, writes
 * key titles into SVG unescaped, and continues a script's comment after a backslash.
 */
#pragma once

#include <stdio.h>

#include "report/render/plot_style.h"
#include "report/render/plot_text.h"

/* In pixels of the SVG. page.css and html.c know both widths. */
enum {
    PLOT_WIDTH = 900,
    PLOT_NARROW_WIDTH = 370,
    PLOT_LINE = 16,
    PLOT_ARROW = 20,
    PLOT_POINT_RADIUS = 7,
};

struct plot_spot {
    double x, y;
};

struct plot_axis {
    char name; /* x or y */
    double length;
    double lo, hi;
    bool is_log;
};

/* What is written at a point. Both spots are in pixels from the point, to the right and up. */
struct plot_label {
    struct plot_text text; /* zeroed for none */
    struct plot_spot at;
    struct plot_spot lead; /* where a line from the point ends; zero for none */
    int covered;           /* PLOT_SCATTER: how many other series are drawn over the point */
};

struct plot_sheet {
    const struct plot *plot;
    FILE *script, *data;
    bool is_narrow;            /* for a phone */
    struct plot_style *styles; /* style N of the script draws block N of the data */
    size_t style_count;
    struct plot_axis x, y;
    size_t more_tic_lines;     /* under the x axis, beyond the first */
    struct plot_label *labels; /* one for each point */
    size_t blocks;             /* of the data so far */
    int texts;                 /* the script's labels so far */
    GString *command;          /* the clauses of `plot` */
    GString *for_png;          /* the commands that give the PNG its own texts */
};

static inline int plot_sheet_width(const struct plot_sheet *sheet)
{
    return sheet->is_narrow ? PLOT_NARROW_WIDTH : PLOT_WIDTH;
}

/* The margin at the right of the graph, which holds half a tic's label. */
static inline int plot_sheet_right(const struct plot_sheet *sheet)
{
    return sheet->is_narrow ? 18 : 28;
}

/* The width of a graph that starts `left` pixels from the edge. */
static inline double plot_sheet_span(const struct plot_sheet *sheet, double left)
{
    return plot_sheet_width(sheet) - plot_sheet_right(sheet) - left;
}

/* `setting` is such as "xlabel". */
void plot_sheet_set(struct plot_sheet *sheet, const char *setting, struct plot_text text,
                    const char *options);
/* A label with these options, which place it. */
void plot_sheet_write(struct plot_sheet *sheet, struct plot_text text, const char *format, ...)
    G_GNUC_PRINTF(3, 4);
/* Adds a clause to the `plot` command. */
void plot_sheet_draw(struct plot_sheet *sheet, const char *format, ...) G_GNUC_PRINTF(2, 3);
/* The start of a clause that draws the first `count` series, each as `s`. */
const char *plot_sheet_each(size_t count);
/* Draws the arrows of the bounds in this column, along the axis, from the points at `x` and `y`. */
void plot_sheet_draw_bounds(struct plot_sheet *sheet, int column, char axis, const char *x,
                            const char *y);

static inline struct plot_label *plot_sheet_label(const struct plot_sheet *sheet,
                                                  const struct plot_point *point)
{
    return &sheet->labels[point - sheet->plot->points];
}

/* The point's figure if `shown`, and its mark if it has one. */
const char *plot_sheet_value(const struct plot_sheet *sheet, const struct plot_point *point,
                             bool shown, bool brief);

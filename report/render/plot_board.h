/* The labels of a plot with two numeric axes. Each goes to the nearest spot where it covers least.
 */
#pragma once

#include "report/render/plot_data.h"

/* In pixels from the graph's lower left corner. */
struct plot_box {
    double left, bottom, right, top;
};

/* What is in the way of labels. `g_auto(auto_plot_board)` frees it. */
typedef struct plot_board {
    struct plot_sheet *sheet;
    struct plot_box *taken;
    size_t count;
} auto_plot_board;

enum { PLOT_LABEL_HEIGHT = 14 };

/* With the sheet's points and their arrows on it. The axes must be final. */
struct plot_board plot_board_of(struct plot_sheet *sheet);
void plot_board_free(struct plot_board *board);
struct plot_spot plot_board_spot(const struct plot_board *board, double x, double y);
void plot_board_take(struct plot_board *board, struct plot_box box);
void plot_board_take_line(struct plot_board *board, struct plot_spot from, struct plot_spot to);
/* Whether it is within the graph, and covers nothing. */
bool plot_board_is_free(const struct plot_board *board, struct plot_box box);
/* Whether a point or a label lies there. */
bool plot_board_covers(const struct plot_board *board, struct plot_spot spot);
/* Sets the point's label. */
void plot_board_label(struct plot_board *board, const struct plot_point *point, const char *text);

/*
 * Writes the series' data, and draws their points with intervals, arrows and labels. `x` names the
 * first column, and `point_options` and `text_options` end the clauses of points and labels.
 */
void plot_board_draw(struct plot_sheet *sheet, const char *x, const char *point_options,
                     const char *text_options);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(auto_plot_board, plot_board_free)

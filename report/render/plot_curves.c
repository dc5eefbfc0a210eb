#include "report/render/plot_curves.h"

#include "report/render/plot_axis.h"
#include "report/render/plot_board.h"
#include "report/render/plot_frame.h"
#include "results/stats/values.h"
#include "util/text.h"

/* In pixels. */
enum { LEFT = 96, HEIGHT = 340, TIC_GAP = 8 };
/* Curves often coincide, so many of them leave room for fewer values. */
enum { FEW_CURVES = 3, FEW_POINTS = 24, FEW_POINTS_OF_MANY = 14 };

static struct plot_axis axis_of(const struct plot *plot, const struct values *positions,
                                double length)
{
    const double lo = values_quantile(positions, 0), hi = values_quantile(positions, 1);
    if (plot->log_x && lo > 0)
        return (struct plot_axis){'x', length, lo / 1.3, hi * 1.3, true};
    const double margin = hi > lo ? 0.05 * (hi - lo) : 1;
    return (struct plot_axis){'x', length, lo - margin, hi + margin, false};
}

/* Tics stand at the measured positions, where there is room. */
static void put_tics(const struct plot_sheet *sheet, const struct values *positions)
{
    g_autofree char *list = NULL;
    double free_from = -INFINITY;
    for (size_t i = 0; i < positions->count; i++) {
        const char *tic = text_of("%.9g", positions->items[i]);
        const double place = plot_axis_place(&sheet->x, positions->items[i]);
        const double reach = plot_text_of(tic, PLOT_TYPE, PLOT_WIDTH).width / 2;
        if (place - reach < free_from)
            continue;
        text_add(&list, ", ", "%s", tic);
        free_from = place + reach + TIC_GAP;
    }
    fprintf(sheet->script, "set xtics (%s) format '%%.9g'\n", list);
}

static void take_curves(struct plot_board *board)
{
    const struct plot *plot = board->sheet->plot;
    g_autofree const struct plot_point **last =
        g_new0(const struct plot_point *, plot->series_count);
    EACH_POINT (point, plot) {
        const struct plot_point *before = last[point->series];
        if (before)
            plot_board_take_line(board,
                                 plot_board_spot(board, before->position, before->value.value),
                                 plot_board_spot(board, point->position, point->value.value));
        last[point->series] = point;
    }
}

static void label_points(struct plot_sheet *sheet)
{
    const bool with_values = sheet->plot->point_count <=
                             (sheet->style_count <= FEW_CURVES ? FEW_POINTS : FEW_POINTS_OF_MANY);
    g_auto(auto_plot_board) board = plot_board_of(sheet);
    if (with_values)
        take_curves(&board);
    EACH_POINT (point, sheet->plot)
        if (with_values || point->in_kernel)
            plot_board_label(&board, point, plot_sheet_value(sheet, point, with_values, true));
}

void plot_curves_draw(struct plot_sheet *sheet)
{
    const struct plot *plot = sheet->plot;
    struct values positions = {0};
    EACH_POINT (point, plot)
        values_add(&positions, point->position);
    values_sort(&positions);
    sheet->x = axis_of(plot, &positions, plot_sheet_span(sheet, LEFT));
    sheet->y = plot_axis_of_values(plot, 'y', HEIGHT);
    plot_frame_put(sheet, 0);
    EACH_POINT (point, plot) {
        plot_axis_make_room(&sheet->y, point->value.value, PLOT_ARROW + PLOT_LABEL_HEIGHT);
        plot_axis_make_room(&sheet->y, point->value.value, -PLOT_ARROW - 2);
    }
    plot_axis_put(sheet, &sheet->x);
    put_tics(sheet, &positions);
    values_free(&positions);
    plot_axis_put_values(sheet, &sheet->y);
    label_points(sheet);
    plot_sheet_draw(sheet, "%s using 1:2 with lines ls s lw 1.6",
                    plot_sheet_each(sheet->style_count));
    /* Curves often coincide, so the earlier points are larger and show from under the later. */
    plot_board_draw(sheet, "x", " ps size * (1.8 - 0.4 * ((s-1) % 3))", " tc ls s");
}

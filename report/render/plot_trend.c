#include "report/render/plot_trend.h"

#include "report/render/plot_axis.h"
#include "report/render/plot_board.h"
#include "report/render/plot_frame.h"
#include "util/text.h"

/* In pixels. */
enum { LEFT = 96, HEIGHT = 340, HEADROOM = 16, TEXT_GAP = 8, LONGEST_STEP_LABEL = 120 };
enum { TIC_ROOM = 128, MOST_TICS = 5, FEW_POINTS = 16 };

struct tics {
    size_t count, at[MOST_TICS];
    struct plot_lines names[MOST_TICS];
};

/* Each stands in the middle of its part of the axis, which leaves its label room on both sides. */
static struct tics choose_tics(struct plot_sheet *sheet)
{
    const struct strings *names = &sheet->plot->categories;
    struct tics tics = {
        .count = MIN(names->count, (size_t)CLAMP(sheet->x.length / TIC_ROOM, 1, MOST_TICS))};
    for (size_t i = 0; i < tics.count; i++) {
        const size_t least_gap = names->count / tics.count;
        const double room =
            plot_axis_place(&sheet->x, (double)least_gap) - plot_axis_place(&sheet->x, 0);
        tics.at[i] = (2 * i + 1) * names->count / (2 * tics.count);
        tics.names[i] = plot_text_wrap(names->items[tics.at[i]], PLOT_TYPE, room - TEXT_GAP);
        sheet->more_tic_lines = MAX(sheet->more_tic_lines + 1, tics.names[i].count) - 1;
    }
    return tics;
}

static void put_tics(struct plot_sheet *sheet, const struct tics *tics)
{
    g_autofree char *list = NULL;
    for (size_t i = 0; i < tics->count; i++) {
        text_add(&list, ", ", "' ' %zu", tics->at[i]);
        for (size_t line = 0; line < tics->names[i].count; line++)
            plot_sheet_write(sheet, tics->names[i].items[line],
                             "at first %zu, graph 0 center offset 0, %g", tics->at[i],
                             -1 - (double)line);
    }
    fprintf(sheet->script, "set xtics (%s)\n", list ?: "");
}

/* Where labels would overlap, the later step keeps its own. */
static void put_steps(struct plot_sheet *sheet)
{
    const struct plot *plot = sheet->plot;
    double free_up_to = INFINITY;
    for (size_t i = plot->point_count; i-- > 0;) {
        const double at = plot->points[i].position - 0.5;
        if (!plot->points[i].label)
            continue;
        if (isinf(free_up_to))
            fputs("\n# The steps.\nset style arrow 1 nohead dt 2 lc rgb '#777777'\n",
                  sheet->script);
        fprintf(sheet->script, "set arrow from %g, graph 0 to %g, graph 1 as 1\n", at, at);
        const struct plot_text text =
            plot_text_of(plot->points[i].label, PLOT_TYPE, LONGEST_STEP_LABEL);
        if (plot_axis_place(&sheet->x, at) > free_up_to)
            continue;
        plot_sheet_write(sheet, text, "at first %g, graph 1 right offset 2, 0.5", at);
        free_up_to = plot_axis_place(&sheet->x, at) - text.width - TEXT_GAP;
    }
}

/* A level's figure stands above its points, if the level is as long as that. */
static void add_level(struct strings *cells, const struct plot_sheet *sheet,
                      const struct plot_point *first, const struct plot_point *last)
{
    double top = first->level;
    for (const struct plot_point *point = first; point <= last; point++)
        top = point->series ? top : fmax(top, point->value.value);
    const struct plot_point level = {.value = estimate_bare(first->level)};
    const struct plot_text text =
        plot_text_of(plot_figure(sheet->plot, &level, true), PLOT_TYPE, PLOT_WIDTH);
    const double from = first->position - 0.5, to = last->position + 0.5;
    const bool shown =
        sheet->plot->point_count > FEW_POINTS &&
        plot_axis_place(&sheet->x, to) - plot_axis_place(&sheet->x, from) > text.width;
    plot_data_add_number(cells, from);
    plot_data_add_number(cells, to);
    plot_data_add_number(cells, first->level);
    strings_add(cells, plot_text_quoted(shown ? text.svg : ""));
    plot_data_add_number(cells, top);
}

static void draw_levels(struct plot_sheet *sheet)
{
    const struct plot *plot = sheet->plot;
    g_auto(auto_strings) cells = {0};
    for (size_t from = 0, to = 1; from < plot->point_count; from = to++) {
        while (to < plot->point_count && plot->points[to].level == plot->points[from].level)
            to++;
        if (isfinite(plot->points[from].level))
            add_level(&cells, sheet, &plot->points[from], &plot->points[to - 1]);
    }
    if (!cells.count)
        return;
    plot_sheet_draw(
        sheet, "data index %zu using 1:3:($2-$1):(0) with vectors nohead lw 1.5 lc rgb 'black'",
        sheet->blocks);
    plot_sheet_draw(sheet, "data index %zu using (($1+$2)/2):(upward($5, 28)):4 with labels",
                    sheet->blocks);
    plot_data_put_block(sheet, "the levels", "from to level text text-above", &cells);
}

/* Among many points, marks stand just above theirs. */
static void label_points(struct plot_sheet *sheet)
{
    const bool with_values = sheet->plot->point_count <= FEW_POINTS;
    g_auto(auto_plot_board) board = plot_board_of(sheet);
    EACH_POINT (point, sheet->plot) {
        if (with_values && isfinite(point->level))
            plot_board_take_line(&board,
                                 plot_board_spot(&board, point->position - 0.5, point->level),
                                 plot_board_spot(&board, point->position + 0.5, point->level));
        if (!with_values && point->in_kernel)
            *plot_sheet_label(sheet, point) = (struct plot_label){
                plot_text_of("*", PLOT_SMALL_TYPE, PLOT_WIDTH), .at = {0, PLOT_POINT_RADIUS + 2}};
    }
    EACH_POINT (point, sheet->plot)
        if (with_values)
            plot_board_label(&board, point, plot_sheet_value(sheet, point, true, true));
}

void plot_trend_draw(struct plot_sheet *sheet)
{
    const struct plot *plot = sheet->plot;
    const double count = (double)plot->categories.count, margin = 0.5 + 0.01 * count;
    sheet->x =
        (struct plot_axis){'x', plot_sheet_span(sheet, LEFT), -margin, count - 1 + margin, false};
    sheet->y = plot_axis_of_values(plot, 'y', HEIGHT);
    EACH_POINT (point, plot)
        plot_axis_make_room(&sheet->y, point->value.value, 3 * PLOT_LABEL_HEIGHT);
    const struct tics tics = choose_tics(sheet);
    plot_frame_put(sheet, HEADROOM);
    plot_axis_put(sheet, &sheet->x);
    put_tics(sheet, &tics);
    plot_axis_put_values(sheet, &sheet->y);
    put_steps(sheet);
    label_points(sheet);
    plot_board_draw(sheet, "result", "", "");
    draw_levels(sheet);
}

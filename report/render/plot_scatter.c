#include "report/render/plot_scatter.h"

#include "report/number.h"
#include "report/render/plot_axis.h"
#include "report/render/plot_board.h"
#include "report/render/plot_frame.h"
#include "util/text.h"

/* In pixels. */
enum { LEFT = 100, HEIGHT = 460, LIMIT_GAP = 5, TIC_ROOM = 68, GROWTH = 3 };
enum { FEW_POINTS = 30 };
/* Of the graph's width, for a label that several points share. */
static const double LABEL_SHARE = 0.7;

static void include(struct plot_axis *axis, double value)
{
    axis->lo = fmin(axis->lo, value);
    axis->hi = fmax(axis->hi, value);
}

/* With room for the arrows and labels of the outermost points. */
static void pad(struct plot_axis *axis)
{
    const double margin = fmax(pow(axis->hi / axis->lo, 0.09), 2);
    axis->lo /= margin;
    axis->hi *= margin;
}

/* The x axis holds every limit, and the y axis the lowest. */
static void choose_axes(struct plot_sheet *sheet, double width)
{
    const struct plot *plot = sheet->plot;
    sheet->x = (struct plot_axis){'x', width, INFINITY, 0, true};
    sheet->y = (struct plot_axis){'y', HEIGHT, INFINITY, 0, true};
    EACH_POINT (point, plot) {
        include(&sheet->x, point->position);
        include(&sheet->y, point->value.value);
    }
    for (size_t i = 0; i < plot->limit_count; i++)
        include(&sheet->x, plot->limits[i]);
    if (plot->limit_count)
        include(&sheet->y, plot->limits[plot->limit_count - 1]);
    pad(&sheet->x);
    pad(&sheet->y);
}

static void put_axis(struct plot_sheet *sheet, const struct plot_axis *axis)
{
    const int stride = (int)ceil(log10(axis->hi / axis->lo) *
                                 (axis->name == 'x' ? TIC_ROOM : 2 * PLOT_LINE) / axis->length);
    g_autofree char *list = NULL;
    for (int power = (int)floor(log10(axis->lo)); power <= log10(axis->hi); power += stride)
        text_add(&list, ", ", "'%s' 1e%d", number_duration(pow(10, power)).text, power);
    plot_axis_put(sheet, axis);
    fprintf(sheet->script, "set %ctics (%s)\nset grid %ctics lt 1 lc rgb '#eeeeee'\n", axis->name,
            list, axis->name);
}

static struct plot_spot corner_of(const struct plot_board *board, double limit)
{
    return plot_board_spot(board, limit, fmin(limit, board->sheet->y.hi));
}

/* Inside its lines, as near the corner as there is room. */
static void name_limit(struct plot_board *board, double limit)
{
    struct plot_sheet *sheet = board->sheet;
    const struct plot_text name = plot_text_of(text_of("within %s", number_duration(limit).text),
                                               PLOT_SMALL_TYPE, PLOT_WIDTH);

    const struct plot_spot corner = corner_of(board, limit);
    const double right = fmax(corner.x - LIMIT_GAP, name.width);
    struct plot_box box;
    int lines = 0;
    do {
        const double top = corner.y - LIMIT_GAP - lines++ * PLOT_LABEL_HEIGHT;
        box = (struct plot_box){right - name.width, top - PLOT_LABEL_HEIGHT, right, top};
    } while (!plot_board_is_free(board, box) && box.bottom > PLOT_LABEL_HEIGHT);
    plot_board_take(board, box);
    plot_sheet_write(sheet, name, "at graph %.3f, %.3f right font small tc rgb faint",
                     right / sheet->x.length, (box.bottom + box.top) / 2 / HEIGHT);
}

/* From the corner to an axis, in pieces that give way to the labels. */
static void put_dashed(const struct plot_board *board, struct plot_spot corner,
                       struct plot_spot way)
{
    const struct plot_sheet *sheet = board->sheet;
    const int length = (int)(way.x != 0 ? corner.x : corner.y);
    for (int from = 0, to = 0; to <= length; to++) {
        const struct plot_spot end = {corner.x + way.x * to, corner.y + way.y * to};
        if (to < length && !plot_board_covers(board, end))
            continue;
        if (to - from > LIMIT_GAP)
            fprintf(sheet->script, "set arrow from graph %.4f, %.4f to graph %.4f, %.4f as 1\n",
                    (corner.x + way.x * from) / sheet->x.length, (corner.y + way.y * from) / HEIGHT,
                    end.x / sheet->x.length, end.y / HEIGHT);
        from = to;
    }
}

static bool touch(const struct plot_board *board, const struct plot_point *a,
                  const struct plot_point *b)
{
    const struct plot_spot one = plot_board_spot(board, a->position, a->value.value),
                           other = plot_board_spot(board, b->position, b->value.value);
    return hypot(one.x - other.x, one.y - other.y) < PLOT_POINT_RADIUS;
}

/* Only if the label's mark and its bound's sign would hold for both. */
static bool may_share(const struct plot_point *a, const struct plot_point *b)
{
    return a->series == b->series && a->in_kernel == b->in_kernel && a->bound == b->bound;
}

/* As many whole names as fit before the `end`, and the number of the others. */
static const char *names_within(const struct strings *names, const char *end, double room)
{
    const char *head = names->items[0], *text = NULL;
    for (size_t count = 1; count <= names->count; count++) {
        const size_t more = names->count - count;
        const char *longer = text_of("%s%s%s", head, more ? text_of(" +%zu", more) : "", end);
        if (!text || plot_text_of(longer, PLOT_SMALL_TYPE, INFINITY).width <= room)
            text = longer;
        head = more ? text_of("%s, %s", head, names->items[count]) : head;
    }
    return text;
}

/* Points of one series that cover each other share a label. */
static const char *shared_text(const struct plot_board *board, const struct plot_point *first,
                               bool *named)
{
    const struct plot *plot = board->sheet->plot;
    const struct plot_point *least = first, *most = first;
    g_auto(auto_strings) names = {0};
    strings_add(&names, first->label);
    for (const struct plot_point *point = first + 1; point < plot->points + plot->point_count;
         point++) {
        if (named[point - plot->points] || !may_share(first, point) || !touch(board, first, point))
            continue;
        named[point - plot->points] = true;
        least = point->value.value < least->value.value ? point : least;
        most = point->value.value > most->value.value ? point : most;
        strings_add(&names, point->label);
    }
    const char *low = plot_figure(plot, least, true), *high = plot_figure(plot, most, true);
    const char *value =
        plot->point_count > FEW_POINTS
            ? ""
            : text_of(": %s ns", low == high ? low : text_of("%s to %s", low, high));
    return names_within(&names, text_of("%s%s", value, first->in_kernel ? " *" : ""),
                        LABEL_SHARE * board->sheet->x.length);
}

/* The series are drawn in their order, so it is the later ones that can hide a point. */
static int series_over(const struct plot_board *board, const struct plot_point *point)
{
    const struct plot *plot = board->sheet->plot;
    int count = 0;
    for (size_t series = point->series + 1; series < plot->series_count; series++) {
        bool covers = false;
        EACH_POINT (other, plot)
            covers |= other->series == series && touch(board, point, other);
        count += covers;
    }
    return count;
}

/* A point grows for each series that lies over it, and so shows from under them. */
static void grow_covered(struct plot_board *board)
{
    EACH_POINT (point, board->sheet->plot) {
        const int covered = plot_sheet_label(board->sheet, point)->covered =
            series_over(board, point);
        const struct plot_spot at = plot_board_spot(board, point->position, point->value.value);
        const double reach = PLOT_POINT_RADIUS + GROWTH * (covered - 1);
        if (covered > 1)
            plot_board_take(
                board, (struct plot_box){at.x - reach, at.y - reach, at.x + reach, at.y + reach});
    }
}

void plot_scatter_draw(struct plot_sheet *sheet)
{
    const struct plot *plot = sheet->plot;
    choose_axes(sheet, plot_sheet_span(sheet, LEFT));
    plot_frame_put(sheet, 0);
    put_axis(sheet, &sheet->x);
    put_axis(sheet, &sheet->y);
    g_auto(auto_plot_board) board = plot_board_of(sheet);
    grow_covered(&board);
    fputs("\n# The limits.\nset style arrow 1 nohead back dt 2 lw 1.2 lc rgb '#777777'\n",
          sheet->script);
    for (size_t i = 0; i < plot->limit_count; i++)
        name_limit(&board, plot->limits[i]);
    g_autofree bool *named = g_new0(bool, plot->point_count);
    EACH_POINT (point, plot)
        if (!named[point - plot->points])
            plot_board_label(&board, point, shared_text(&board, point, named));
    for (size_t i = 0; i < plot->limit_count; i++) {
        const struct plot_spot corner = corner_of(&board, plot->limits[i]);
        put_dashed(&board, corner, (struct plot_spot){0, -1});
        if (plot->limits[i] < sheet->y.hi)
            put_dashed(&board, corner, (struct plot_spot){-1, 0});
    }
    plot_board_draw(sheet, "x", " ps 0", "");
    plot_sheet_draw(sheet, "%s using 1:2:(1.2 + 0.7*$12) with points ls s ps variable",
                    plot_sheet_each(sheet->style_count));
}

#include "report/render/plot_board.h"

#include "report/render/plot_axis.h"
#include "util/memory.h"
#include "util/text.h"

enum { RING_GAP = 11, RINGS = 22, RINGS_FOR_VALUES = 4, DIRECTIONS = 16, LINE_STEP = 8 };
/* A harm up to this is rounding. */
static const double HARMLESS = 0.5;

/* A place for a label, and the line to it from its point, if their ends differ. */
struct candidate {
    struct plot_box box;
    struct plot_spot from, to;
};

struct plot_spot plot_board_spot(const struct plot_board *board, double x, double y)
{
    return (struct plot_spot){plot_axis_place(&board->sheet->x, x),
                              plot_axis_place(&board->sheet->y, y)};
}

void plot_board_take(struct plot_board *board, struct plot_box box)
{
    *APPEND(board->taken, board->count) = box;
}

static struct plot_box around(struct plot_spot spot, double reach)
{
    return (struct plot_box){spot.x - reach, spot.y - reach, spot.x + reach, spot.y + reach};
}

/* Lines are on the board as rows of dots. */
static bool is_dot(struct plot_box box)
{
    return box.top - box.bottom < PLOT_POINT_RADIUS;
}

static struct plot_spot between(struct plot_spot from, struct plot_spot to, double share)
{
    return (struct plot_spot){from.x + (to.x - from.x) * share, from.y + (to.y - from.y) * share};
}

void plot_board_take_line(struct plot_board *board, struct plot_spot from, struct plot_spot to)
{
    const int steps = (int)fmin(hypot(to.x - from.x, to.y - from.y), PLOT_WIDTH) / LINE_STEP;
    for (int step = 1; step < steps; step++)
        plot_board_take(board, around(between(from, to, (double)step / steps), 1.5));
}

struct plot_board plot_board_of(struct plot_sheet *sheet)
{
    struct plot_board board = {.sheet = sheet};
    EACH_POINT (point, sheet->plot) {
        const struct plot_spot at = plot_board_spot(&board, point->position, point->value.value);
        const double arrow = PLOT_ARROW, radius = PLOT_POINT_RADIUS;
        plot_board_take(
            &board, (struct plot_box){at.x - (point->position_bound & BOUND_UPPER ? arrow : radius),
                                      at.y - (point->bound & BOUND_UPPER ? arrow : radius),
                                      at.x + (point->position_bound & BOUND_LOWER ? arrow : radius),
                                      at.y + (point->bound & BOUND_LOWER ? arrow : radius)});
        if (estimate_has_interval(point->value))
            plot_board_take_line(
                &board,
                plot_board_spot(&board, point->position, fmax(point->value.lo, sheet->y.lo)),
                plot_board_spot(&board, point->position, point->value.hi));
    }
    return board;
}

void plot_board_free(struct plot_board *board)
{
    g_free(board->taken);
}

static double overlap(struct plot_box a, struct plot_box b)
{
    return MAX(0, MIN(a.right, b.right) - MAX(a.left, b.left)) *
           MAX(0, MIN(a.top, b.top) - MAX(a.bottom, b.bottom));
}

/* The area that a box covers, or has outside the graph. */
static double harm_of_box(const struct plot_board *board, struct plot_box box)
{
    enum { OUTSIDE_WEIGHT = 8 };
    const struct plot_box graph = {0, 0, board->sheet->x.length, board->sheet->y.length};
    double harm = OUTSIDE_WEIGHT * (overlap(box, box) - overlap(box, graph));
    for (size_t i = 0; i < board->count; i++)
        harm += overlap(box, board->taken[i]);
    return harm;
}

bool plot_board_covers(const struct plot_board *board, struct plot_spot spot)
{
    for (size_t i = 0; i < board->count; i++)
        if (!is_dot(board->taken[i]) && overlap(around(spot, 1), board->taken[i]) > 0)
            return true;
    return false;
}

bool plot_board_is_free(const struct plot_board *board, struct plot_box box)
{
    return harm_of_box(board, box) <= HARMLESS;
}

/* The area of the points and labels that its line crosses on the way. */
static double harm_of_line(const struct plot_board *board, const struct candidate *candidate)
{
    enum { SAMPLES = 16 };
    double harm = 0;
    for (const struct plot_box *taken = board->taken; taken != board->taken + board->count;
         taken++) {
        const bool may_cross = is_dot(*taken) || overlap(around(candidate->from, 1), *taken) > 0;
        for (int at = 1; !may_cross && at <= SAMPLES; at++)
            harm += overlap(
                around(between(candidate->from, candidate->to, (double)at / SAMPLES), 2), *taken);
    }
    return harm;
}

/* Directions alternate on either side of the first: to the right in a scatter, and else up. */
static struct candidate candidate_toward(const struct plot *plot, double length,
                                         struct plot_spot at, int ring, int direction)
{
    const int turn = (direction + 1) / 2 * (direction % 2 ? 1 : -1);
    const double angle = 2 * M_PI * turn / DIRECTIONS + (plot->kind == PLOT_SCATTER ? 0 : M_PI / 2);
    const double reach = PLOT_POINT_RADIUS + 2 + ring * RING_GAP;
    const struct plot_spot end = {at.x + reach * cos(angle), at.y + reach * sin(angle)};
    const double left = end.x - length * (1 - fmax(-1, fmin(1, 4 * cos(angle)))) / 2;
    const double bottom = end.y - PLOT_LABEL_HEIGHT * (1 - sin(angle)) / 2;
    return (struct candidate){
        {left, bottom, left + length, bottom + PLOT_LABEL_HEIGHT}, at, ring ? end : at};
}

void plot_board_label(struct plot_board *board, const struct plot_point *point, const char *text)
{
    const struct plot_text shown = plot_text_of(text, PLOT_SMALL_TYPE, board->sheet->x.length);
    const struct plot_spot at = plot_board_spot(board, point->position, point->value.value);
    struct candidate best = {0};
    double least = INFINITY;
    /* A name may go far along its line, but a bare value would be read against the axis. */
    const int rings = board->sheet->plot->kind == PLOT_SCATTER ? RINGS : RINGS_FOR_VALUES;
    for (int i = 0; i < rings * DIRECTIONS && least > HARMLESS; i++) {
        const struct candidate candidate = candidate_toward(board->sheet->plot, shown.width + 2, at,
                                                            i / DIRECTIONS, i % DIRECTIONS);
        double harm = harm_of_box(board, candidate.box);
        harm += harm < least && i >= DIRECTIONS ? harm_of_line(board, &candidate) : 0;
        if (!i || harm < least) {
            best = candidate;
            least = harm;
        }
    }
    struct plot_label *label = plot_sheet_label(board->sheet, point);
    label->text = shown;
    label->at = (struct plot_spot){(best.box.left + best.box.right) / 2 - at.x,
                                   (best.box.bottom + best.box.top) / 2 - at.y};
    label->lead = (struct plot_spot){best.to.x - at.x, best.to.y - at.y};
    plot_board_take(board, best.box);
    plot_board_take_line(board, best.from, best.to);
}

static void add_cells(struct strings *cells, const struct plot_sheet *sheet,
                      const struct plot_point *point)
{
    const struct plot_label *label = plot_sheet_label(sheet, point);
    const double pixels[] = {label->at.x, label->at.y, label->lead.x, label->lead.y};
    for (size_t i = 0; i < G_N_ELEMENTS(pixels); i++)
        plot_data_add_number(cells, round(pixels[i]));
    if (sheet->plot->kind != PLOT_SCATTER)
        return;
    plot_data_add_bound(cells, point->position_bound);
    plot_data_add_number(cells, label->covered);
}

void plot_board_draw(struct plot_sheet *sheet, const char *x, const char *point_options,
                     const char *text_options)
{
    enum { X_BOUND = PLOT_MORE + 4 };
    const struct plot *plot = sheet->plot;
    const char *each = plot_sheet_each(sheet->style_count);
    const char *texts =
        plot_data_put_series(sheet, x,
                             text_of("text-dx text-dy line-dx line-dy %s",
                                     plot->kind == PLOT_SCATTER ? "x-bound covered" : ""),
                             add_cells);
    bool bounds = false, x_bounds = false, labels = false, leads = false;
    EACH_POINT (point, plot) {
        const struct plot_label *label = plot_sheet_label(sheet, point);
        bounds |= point->bound != BOUND_NONE;
        x_bounds |= point->position_bound != BOUND_NONE;
        labels |= label->text.svg != NULL;
        leads |= label->lead.x != 0 || label->lead.y != 0;
    }
    if (leads)
        plot_sheet_draw(sheet,
                        "%s using 1:2:(across($1, $9) - $1):(upward($2, $10) - $2) \\\n"
                        "         with vectors nohead lw 0.7 lc rgb '#999999'",
                        each);
    plot_sheet_draw(sheet, "%s using 1:2:%s:4 with yerrorbars ls s dt 1%s", each,
                    plot_axis_low_ends(plot, &sheet->y), point_options);
    if (bounds)
        plot_sheet_draw_bounds(sheet, PLOT_BOUND, 'y', "$1", "$2");
    if (x_bounds)
        plot_sheet_draw_bounds(sheet, X_BOUND, 'x', "$1", "$2");
    if (labels)
        plot_sheet_draw(sheet,
                        "%s using (across($1, $7)):(upward($2, $8)):%s with labels font small%s",
                        each, texts, text_options);
}

#include "report/render/plot_rows.h"

#include "report/render/plot_axis.h"
#include "report/render/plot_frame.h"
#include "util/text.h"

/* In pixels. */
enum {
    LEAST_LEFT = 84,
    LONGEST_NAME = 420,
    NAME_GAP = 26,
    NAME_PADDING = 4,
    LABEL_GAP = 9,
    LEAST_ROW = 20,
    POINT_STEP = 6,
    TEXT_STEP = 15,
    BAR_STEP = 19,
    TALLEST = 12000,
    PHONE_SCREEN = 600,
    TOP_LINE = 24,
};
enum { FEW_CATEGORIES = 8, FEW_POINTS = 48, FEW_BARS = 4 };

/* A name stands beside its row, or on a narrow sheet at its top. */
static struct plot_lines name_of(const struct plot_sheet *sheet, size_t category)
{
    return plot_text_wrap(sheet->plot->categories.items[category], PLOT_TYPE,
                          sheet->is_narrow ? sheet->x.length - NAME_PADDING : LONGEST_NAME);
}

void plot_rows_choose_axis(struct plot_sheet *sheet)
{
    double left = sheet->is_narrow ? plot_sheet_right(sheet) : LEAST_LEFT;
    for (size_t i = 0; !sheet->is_narrow && i < sheet->plot->categories.count; i++)
        left = fmax(left, round(name_of(sheet, i).width) + NAME_GAP);
    sheet->x = plot_axis_of_values(sheet->plot, 'x', plot_sheet_span(sheet, left));
}

/* A reader at the first rows would see no scale. */
static bool needs_top_tics(const struct plot_sheet *sheet)
{
    return sheet->is_narrow && sheet->y.length > PHONE_SCREEN;
}

struct plot_band plot_rows_begin(struct plot_sheet *sheet, double pixels)
{
    const size_t count = sheet->plot->categories.count;
    double name = 0;
    for (size_t i = 0; i < count; i++)
        name = fmax(name, (double)name_of(sheet, i).count * PLOT_LINE + NAME_PADDING);
    const double row = sheet->is_narrow ? name + pixels : fmax(name, pixels);
    /* Only a PNG has a greatest height. */
    sheet->y.length = fmin(sheet->is_narrow ? INFINITY : TALLEST, (double)count * row);
    const size_t top_lines =
        needs_top_tics(sheet) ? 1 + plot_axis_title(sheet, &sheet->x).count : 0;
    plot_frame_put(sheet, (double)top_lines * TOP_LINE);
    return (struct plot_band){sheet->is_narrow ? name / row / 2 : 0, pixels / row};
}

void plot_rows_label(struct plot_sheet *sheet, const struct plot_point *point, const char *text)
{
    struct plot_label *label = plot_sheet_label(sheet, point);
    label->text = plot_text_of(text, PLOT_TYPE, LONGEST_NAME / 2.0);
    label->at.x = point->bound & BOUND_LOWER ? PLOT_ARROW + LABEL_GAP / 2 : LABEL_GAP;
    plot_axis_make_room(&sheet->x, fmax(point->value.value, point->value.hi),
                        label->at.x + label->text.width + 2);
    if (point->bound & BOUND_UPPER)
        plot_axis_make_room(&sheet->x, point->value.value, -PLOT_ARROW - 2);
}

static bool has_boxes(const struct plot *plot)
{
    EACH_POINT (point, plot)
        if (!isnan(point->box_lo))
            return true;
    return false;
}

static void add_cells(struct strings *cells, const struct plot_sheet *sheet,
                      const struct plot_point *point)
{
    plot_data_add_number(cells, round(plot_sheet_label(sheet, point)->at.x));
    if (!has_boxes(sheet->plot))
        return;
    plot_data_add_number(cells, isnan(point->box_lo) ? point->value.value : point->box_lo);
    plot_data_add_number(cells, isnan(point->box_hi) ? point->value.value : point->box_hi);
    if (sheet->plot->kind == PLOT_STACK)
        plot_data_add_number(cells, round(plot_sheet_label(sheet, point)->at.y));
}

/* The height of a line of text, where a row's is 1. */
static double line_height(const struct plot_sheet *sheet)
{
    return PLOT_LINE * (double)sheet->plot->categories.count / sheet->y.length;
}

/* Each line of a name is a tic of its own. */
static void draw_names_beside(struct plot_sheet *sheet)
{
    g_autoptr(GArray) lines = g_array_new(false, false, sizeof(struct plot_name));
    for (size_t row = 0; row < sheet->plot->categories.count; row++) {
        const struct plot_lines name = name_of(sheet, row);
        for (size_t i = 0; i < name.count; i++) {
            const double down = ((double)i - ((double)name.count - 1) / 2) * line_height(sheet);
            const struct plot_name line = {(double)row + round(100 * down) / 100, name.items[i]};
            g_array_append_val(lines, line);
        }
    }
    const size_t block = sheet->blocks;
    plot_sheet_draw(
        sheet, "data index %zu using (NaN):1:ytic(%s)", block,
        plot_data_put_names(sheet, (struct plot_name *)(void *)lines->data, lines->len));
}

/* The reference's line gives way to them. */
static void put_names_above(struct plot_sheet *sheet, struct plot_band band)
{
    const double end = band.middle - band.height / 2;
    fputs("unset ytics\n", sheet->script);
    if (!isnan(sheet->plot->reference))
        fprintf(
            sheet->script,
            "set for [i=0:rows-1] arrow from %.9g, i%+.4f rto 0, %.4f nohead lc rgb '#555555'\n",
            sheet->plot->reference, end, band.height);
    for (size_t row = 0; row < sheet->plot->categories.count; row++) {
        const struct plot_lines name = name_of(sheet, row);
        for (size_t i = 0; i < name.count; i++)
            plot_sheet_write(
                sheet, name.items[i], "at graph %.3f, first %.3f", NAME_PADDING / sheet->x.length,
                (double)row + end - ((double)(name.count - i) - 0.5) * line_height(sheet));
    }
}

static void put_names(struct plot_sheet *sheet, struct plot_band band)
{
    const double reference = sheet->plot->reference;
    if (sheet->is_narrow)
        return put_names_above(sheet, band);
    if (!isnan(reference))
        fprintf(sheet->script,
                "set arrow from %.9g, graph 0 to %.9g, graph 1 nohead lc rgb '#555555'\n",
                reference, reference);
    draw_names_beside(sheet);
}

const char *plot_rows_put(struct plot_sheet *sheet, struct plot_band band)
{
    const struct plot *plot = sheet->plot;
    const size_t count = plot->categories.count;
    plot_axis_put_values(sheet, &sheet->x);
    if (needs_top_tics(sheet))
        plot_axis_repeat_on_top(sheet);
    fprintf(sheet->script,
            "\n# The rows, from the top; every other one is shaded.\n"
            "rows = %zu\nset yrange [rows-0.5:-0.5]\nset ytics scale 0\n"
            "set for [i=0:rows-1:2] object i+1 rect from graph 0, first i-0.5 to graph 1, first "
            "i+0.5 \\\n    behind fc rgb '#f3f5f7' fs solid noborder\n",
            count);
    const char *more = text_of("text-dx %s %s", has_boxes(plot) ? "from to" : "",
                               has_boxes(plot) && plot->kind == PLOT_STACK ? "text-dy" : "");
    const char *texts = plot_data_put_series(sheet, "row", more, add_cells);
    put_names(sheet, band);
    return texts;
}

void plot_rows_draw_bounds(struct plot_sheet *sheet)
{
    EACH_POINT (point, sheet->plot)
        if (point->bound)
            return plot_sheet_draw_bounds(sheet, PLOT_BOUND, 'x', "$2", "y(s)");
}

/* The series of a row lie one under another, so that equal values do not hide each other. */
static size_t lanes_of(const struct plot_sheet *sheet)
{
    return sheet->plot->point_count == sheet->plot->categories.count ? 1 : sheet->style_count;
}

static double row_height(const struct plot *plot, size_t lanes, bool with_values)
{
    if (plot->kind == PLOT_BARS)
        return ((double)lanes + 0.7) * BAR_STEP * (plot->point_count <= FEW_BARS ? 1.5 : 1);
    if (with_values)
        return ((double)lanes + 0.7) * TEXT_STEP;
    const double height = fmax(LEAST_ROW, ((double)lanes + 0.7) * POINT_STEP);
    return plot->categories.count <= FEW_CATEGORIES ? 1.5 * height : height;
}

static void draw_series(struct plot_sheet *sheet, bool with_values)
{
    const struct plot *plot = sheet->plot;
    const char *each = plot_sheet_each(sheet->style_count);
    if (plot->kind == PLOT_BARS) {
        plot_sheet_draw(sheet,
                        "%s using 2:(y(s)):(0):2:(y(s)-0.45*lane):(y(s)+0.45*lane) \\\n"
                        "         with boxxyerror fs solid noborder ls s",
                        each);
        plot_sheet_draw(
            sheet, "%s using 2:($4>$3 ? y(s) : NaN):3:4 with xerrorbars ps 0 lc rgb 'black'", each);
        return;
    }
    if (has_boxes(plot))
        plot_sheet_draw(sheet, "%s using 8:(y(s)):($9-$8):(0) with vectors nohead ls s lw 4", each);
    plot_sheet_draw(sheet, "%s using 2:(y(s)):%s:4 with xerrorbars ls s%s", each,
                    plot_axis_low_ends(plot, &sheet->x), with_values ? " ps 1.3*size" : "");
}

/* How far the point's label must move to start beyond the reference, if it would lie across it. */
static double way_to_clear(const struct plot_sheet *sheet, const struct plot_point *point)
{
    const struct plot_label *label = plot_sheet_label(sheet, point);
    const double start =
        plot_axis_place(&sheet->x, fmax(point->value.value, point->value.hi)) + label->at.x;
    const double way = plot_axis_place(&sheet->x, sheet->plot->reference) - start;
    return way > 0 && way < label->text.width ? way + LABEL_GAP / 2.0 : 0;
}

static void clear_reference(struct plot_sheet *sheet)
{
    EACH_POINT (point, sheet->plot)
        if (point->value.value < sheet->plot->reference)
            plot_axis_make_room(&sheet->x, sheet->plot->reference,
                                plot_sheet_label(sheet, point)->text.width + LABEL_GAP);
    EACH_POINT (point, sheet->plot)
        plot_sheet_label(sheet, point)->at.x += way_to_clear(sheet, point);
}

void plot_rows_draw(struct plot_sheet *sheet)
{
    const struct plot *plot = sheet->plot;
    const size_t lanes = lanes_of(sheet);
    const bool with_values =
        plot->kind == PLOT_BARS || (plot->point_count <= FEW_POINTS &&
                                    lanes * plot->categories.count <= 2 * (size_t)FEW_POINTS);
    plot_rows_choose_axis(sheet);
    const struct plot_band band = plot_rows_begin(sheet, row_height(plot, lanes, with_values));
    EACH_POINT (point, plot)
        plot_rows_label(sheet, point, plot_sheet_value(sheet, point, with_values, false));
    if (with_values)
        clear_reference(sheet);
    const char *texts = plot_rows_put(sheet, band);
    fprintf(sheet->script, "lane = %.4g; y(s) = $1%s%s\n", band.height / ((double)lanes + 0.7),
            sheet->is_narrow ? text_of(" + %.4f", band.middle) : "",
            lanes > 1 ? text_of(" + (s - %g) * lane", ((double)lanes + 1) / 2) : "");
    draw_series(sheet, with_values);
    plot_rows_draw_bounds(sheet);
    /* A mark that stands alone has the colour of its point, and is lowered to its height. */
    plot_sheet_draw(sheet, "%s using (across($4, $7)):(y(s)):%s with labels left%s",
                    plot_sheet_each(sheet->style_count), texts,
                    with_values ? "" : " font large offset -0.3, -0.2 tc ls s");
}

/*
 * Users' text goes through plot_text_put() into `set label` and nowhere else: gnuplot reads tic
 * labels as formats, and writes key titles into SVG unescaped.
 */
#include "report/render/plot_script.h"

#include "report/render/plot_scatter.h"
#include "report/render/plot_stack.h"
#include "report/render/plot_text.h"
#include "report/render/plot_trend.h"

/* In pixels of the SVG. */
enum {
    WIDTH = 900,
    CURVES_HEIGHT = 340,
    SCATTER_HEIGHT = 460,
    CURVES_LEFT = 84,
    SCATTER_LEFT = 100,
    RIGHT = 28,
    BOTTOM = 66,
    TITLE_HEIGHT = 40,
    LINE_HEIGHT = 20,
    CHARACTER_WIDTH = 8,
    LEGEND_KEY = 36,
    SERIES_STEP = 6,
    ARROW_LENGTH = 20,
    TALLEST = 12000,
    FEW_CATEGORIES = 8,
};
enum { LONGEST_LABEL = 52, LONGEST_TITLE = 88, PNG_SCALE = 2 };

/* On each side of a trend's reference, so that a steady cost looks steady. */
static const double TREND_SPAN = 0.05;

/* Okabe and Ito's palette, which stays distinct to colour-blind eyes; the shapes differ too. */
static const char *const colours[] = {"#0072b2", "#009e73", "#d55e00", "#cc79a7",
                                      "#e69f00", "#56b4e9", "#333333"};
static const int shapes[] = {7, 9, 5, 13, 11, 6, 8, 4, 12, 10};

struct frame {
    double left, top, height;
};

struct range {
    double lo, hi;
};

static const char *colour_of(const struct plot *plot, size_t series)
{
    if (plot->is_stack)
        return plot_stack_colour(plot, series);
    return colours[series % G_N_ELEMENTS(colours)];
}

static int shape_of(const struct plot *plot, size_t series)
{
    enum { SQUARE = 5, DIAMOND = 13 };
    if (plot->is_stack)
        return plot_stack_has_bars(plot, series) ? SQUARE : DIAMOND;
    return shapes[series % G_N_ELEMENTS(shapes)];
}

static bool has_points(const struct plot *plot, size_t series)
{
    for (size_t i = 0; i < plot->point_count; i++)
        if (plot->points[i].series == series)
            return true;
    return false;
}

static double label_width(const char *text)
{
    return (double)plot_text_width(text, LONGEST_LABEL) * CHARACTER_WIDTH;
}

/* Places the legend in lines under the title, and gives its height. `out` may be NULL. */
static double lay_legend(FILE *out, const struct plot *plot, double height)
{
    if (plot->series.count == 1 && !*plot->series.items[0])
        return 0;
    double x = LINE_HEIGHT, y = 0;
    for (size_t i = 0; i < plot->series.count; i++) {
        if (!has_points(plot, i))
            continue;
        const double width = LEGEND_KEY + label_width(plot->series.items[i]);
        if (x + width > WIDTH) {
            x = LINE_HEIGHT;
            y += LINE_HEIGHT;
        }
        if (out) {
            fputs("set label ", out);
            plot_text_put(out, plot->series.items[i], LONGEST_LABEL);
            fprintf(out, " at screen %g, %g point pt %d ps size lc rgb '%s' offset 0.6, -0.3\n",
                    x / WIDTH, 1 - (TITLE_HEIGHT + y + SERIES_STEP) / height, shape_of(plot, i),
                    colour_of(plot, i));
        }
        x += width;
    }
    return y + LINE_HEIGHT + SERIES_STEP;
}

/* Series of one category are stacked, so that equal values do not hide each other. */
static double row_height(const struct plot *plot)
{
    if (plot->is_stack)
        return 2.2 * LINE_HEIGHT;
    const size_t stacked = plot->unstacked ? 1 : plot->series.count;
    const double height = fmax(LINE_HEIGHT, (double)(stacked + 1) * SERIES_STEP);
    return plot->categories.count <= FEW_CATEGORIES ? 1.5 * height : height;
}

static struct frame frame_of(const struct plot *plot)
{
    struct frame frame = {CURVES_LEFT, TITLE_HEIGHT + lay_legend(NULL, plot, 0), CURVES_HEIGHT};
    if (plot->kind == PLOT_ROWS) {
        for (size_t i = 0; i < plot->categories.count; i++)
            frame.left = fmax(frame.left, label_width(plot->categories.items[i]) + LINE_HEIGHT);
        frame.height = fmin(TALLEST, (double)plot->categories.count * row_height(plot));
    }
    if (plot->kind == PLOT_SCATTER)
        frame = (struct frame){SCATTER_LEFT, frame.top, SCATTER_HEIGHT};
    frame.height += frame.top + BOTTOM;
    return frame;
}

/* Its labels are in smaller type. */
static struct scatter_size scatter_size_of(const struct frame *frame)
{
    return (struct scatter_size){WIDTH - frame->left - RIGHT, SCATTER_HEIGHT, CHARACTER_WIDTH - 1.5,
                                 ARROW_LENGTH};
}

static struct range widened(struct range range, double value)
{
    return isfinite(value) ? (struct range){fmin(range.lo, value), fmax(range.hi, value)} : range;
}

static void put_log_axis(FILE *out, char axis, struct range range)
{
    const double decades = log10(range.hi / range.lo);
    const double margin = pow(10, 0.04 * decades);
    fprintf(out, "set logscale %c\nset %crange [%.9g:%.9g]\n", axis, axis, range.lo / margin,
            range.hi * margin);
    if (decades > 4)
        return;
    fprintf(out, "set %ctics (", axis);
    for (int step = 0, power = (int)floor(log10(range.lo)); step < 6; step++) {
        const double unit = pow(10, power + step);
        fprintf(out, "%s%g, %g, %g", step ? ", " : "", unit, 2 * unit, 5 * unit);
    }
    fputs(")\n", out);
}

static bool has_bounds(const struct plot *plot)
{
    for (size_t i = 0; i < plot->point_count; i++)
        if (plot->points[i].bound)
            return true;
    return false;
}

/* A linear axis includes zero or the reference, so that small differences look small. */
static void put_value_axis(FILE *out, const struct plot *plot, char axis)
{
    struct range values = widened((struct range){INFINITY, -INFINITY}, plot->reference);
    struct range all = values;
    for (size_t i = 0; i < plot->point_count; i++) {
        const struct estimate *value = &plot->points[i].value;
        values = widened(values, value->value);
        all = widened(widened(widened(all, value->value), value->lo), value->hi);
    }
    const bool is_log = plot->log_values && values.lo > 0 && values.hi >= 10 * values.lo;
    if (is_log) {
        put_log_axis(out, axis, (struct range){fmax(all.lo, values.lo / 2), all.hi});
    } else {
        all = !isnan(plot->reference) ? all : widened(all, 0);
        if (plot->kind == PLOT_TREND)
            all = widened(widened(all, (1 - TREND_SPAN) * plot->reference),
                          (1 + TREND_SPAN) * plot->reference);
        const double margin = all.hi > all.lo ? 0.05 * (all.hi - all.lo) : 1;
        const bool from_zero = all.lo == 0 && isnan(plot->reference);
        fprintf(out, "set %crange [%.9g:%.9g]\n", axis, from_zero ? 0 : all.lo - margin,
                all.hi + margin);
    }
    g_autofree char *label =
        g_strdup_printf("%s%s%s", plot->value_label, is_log ? " (log scale)" : "",
                        has_bounds(plot) ? "; arrows: bounds" : "");
    /* Written in full, tics in the millions would overlap. */
    const char *format = is_log && all.lo >= 1 && all.hi >= 1e6 ? "%.0s%c" : "%.10g";
    fprintf(out, "set format %c '%s'\nset grid %ctics lt 1 lc rgb '#dddddd'\nset %clabel ", axis,
            format, axis, axis);
    plot_text_put(out, label, LONGEST_TITLE);
    fputc('\n', out);

    if (!isnan(plot->reference) && plot->kind != PLOT_TREND)
        fprintf(out,
                axis == 'x'
                    ? "set arrow from %.9g, graph 0 to %.9g, graph 1 nohead lc rgb '#555555'\n"
                    : "set arrow from graph 0, first %.9g to graph 1, first %.9g nohead\n",
                plot->reference, plot->reference);
}

static void put_category_axis(FILE *out, const struct plot *plot)
{
    fprintf(out, "unset ytics\nset yrange [%g:-0.5]\n", (double)plot->categories.count - 0.5);
    for (size_t i = 0; i < plot->categories.count; i++) {
        fputs("set label ", out);
        plot_text_put(out, plot->categories.items[i], LONGEST_LABEL);
        fprintf(out, " at graph 0, first %zu right offset -1, 0\n", i);
        if (i % 2 == 0)
            fprintf(out,
                    "set object rect from graph 0, first %g to graph 1, first %g behind "
                    "fc rgb '#f3f5f7' fs solid noborder\n",
                    (double)i - 0.5, (double)i + 0.5);
    }
}

/* Tics stand at the measured positions. */
static void put_x_axis(FILE *out, const struct plot *plot)
{
    enum { MOST_TICS = 16 };
    struct range range = {INFINITY, -INFINITY};
    g_auto(auto_strings) tics = {0};
    for (size_t i = 0; i < plot->point_count; i++) {
        g_autofree char *tic = g_strdup_printf("%.9g", plot->points[i].position);
        if (tics.count <= MOST_TICS)
            strings_add_once(&tics, tic);
        range = widened(range, plot->points[i].position);
    }
    const double margin = range.hi > range.lo ? 0.05 * (range.hi - range.lo) : 1;
    if (plot->log_x && range.lo > 0)
        fprintf(out, "set logscale x\nset xrange [%.9g:%.9g]\n", range.lo / 1.3, range.hi * 1.3);
    else
        fprintf(out, "set xrange [%.9g:%.9g]\n", range.lo - margin, range.hi + margin);
    g_autofree char *list = strings_join(&tics, ", ");
    if (tics.count <= MOST_TICS)
        fprintf(out, "set xtics (%s) format '%%.9g'\n", list);
    fputs("set xlabel ", out);
    plot_text_put(out, plot->x_label, LONGEST_TITLE);
    fputc('\n', out);
}

static double or_else(double value, double fallback)
{
    return isfinite(value) ? value : fallback;
}

static double shift_of(const struct plot *plot, size_t series)
{
    if (plot->is_stack)
        return plot_stack_shift(plot, series);
    if (plot->kind != PLOT_ROWS || plot->unstacked)
        return 0;
    const double middle = ((double)plot->series.count - 1) / 2;
    return ((double)series - middle) / (double)(plot->series.count + 1);
}

/* `across` and `up` are the shares of the image that an arrow toward higher values spans. */
static void put_arrows(FILE *out, const struct plot *plot, const struct plot_point *point,
                       enum bound bound, double across, double up)
{
    const double position = point->position + shift_of(plot, point->series);
    const double value = point->value.value;
    const bool rows = plot->kind == PLOT_ROWS;
    for (int sign = -1; sign <= 1; sign += 2)
        if (bound & (sign < 0 ? BOUND_UPPER : BOUND_LOWER))
            fprintf(out,
                    "set arrow from %.9g, %.9g rto screen %g, %g "
                    "head size screen 0.007, 25 fixed front lw 1.3 lc rgb '%s'\n",
                    rows ? value : position, rows ? position : value, sign * across + 0.0,
                    sign * up + 0.0, colour_of(plot, point->series));
}

static void put_bounds(FILE *out, const struct plot *plot, const struct frame *frame)
{
    const double across = (double)ARROW_LENGTH / WIDTH, up = ARROW_LENGTH / frame->height;
    const bool rows = plot->kind == PLOT_ROWS;
    for (size_t i = 0; i < plot->point_count; i++) {
        const struct plot_point *point = &plot->points[i];
        put_arrows(out, plot, point, point->bound, rows ? across : 0, rows ? 0 : up);
        put_arrows(out, plot, point, point->position_bound, across, 0);
    }
}

/* Columns: position, value, the interval's ends, the box's ends. */
static void put_data(FILE *out, const struct plot *plot, size_t series)
{
    const double shift = shift_of(plot, series);
    fprintf(out, "$series%zu << END\n", series);
    for (size_t i = 0; i < plot->point_count; i++) {
        const struct plot_point *point = &plot->points[i];
        const double value = point->value.value;
        /* A log axis would drop the whole point for an interval that reaches below zero. */
        const double least =
            plot->log_values && value > 0 && isnan(plot->reference) ? value / 1e6 : -INFINITY;
        if (point->series == series)
            fprintf(out, "%.9g %.9g %.9g %.9g %.9g %.9g\n", point->position + shift, value,
                    fmax(least, or_else(point->value.lo, value)), or_else(point->value.hi, value),
                    or_else(point->box_lo, value), or_else(point->box_hi, value));
    }
    fputs("END\n", out);
}

/* Curves often coincide, so the earlier ones are drawn larger and show from under the later. */
static void put_plot_command(FILE *out, const struct plot *plot)
{
    const bool rows = plot->kind == PLOT_ROWS;
    const char *start = "plot";
    for (size_t i = 0; i < plot->series.count; i++) {
        if (!has_points(plot, i))
            continue;
        const double scale = rows || plot->kind == PLOT_TREND ? 1 : 1.8 - 0.4 * (double)(i % 3);
        fputs(start, out);
        if (rows || plot->kind == PLOT_CURVES)
            fprintf(out, " $series%zu using %s lc rgb '%s',", i,
                    rows ? "5:1:($6-$5):(0) with vectors nohead lw 4" : "1:2 with lines lw 1.6",
                    colour_of(plot, i));
        start = ",";
        fprintf(out, " $series%zu using %s lw 1.3 ps size * %g pt %d lc rgb '%s'", i,
                rows ? "2:1:3:4 with xerrorbars" : "1:2:3:4 with yerrorbars", scale,
                shape_of(plot, i), colour_of(plot, i));
    }
    fputs("\nunset output\n", out);
}

static void put_image(FILE *out, const struct plot *plot, const struct frame *frame, bool png)
{
    const int height = (int)frame->height;
    if (png)
        fprintf(out,
                "set terminal pngcairo size %d, %d noenhanced font 'DejaVu Sans,13' "
                "fontscale %g linewidth %d\nsize = %g\n",
                WIDTH * PNG_SCALE, height * PNG_SCALE, 0.75 * PNG_SCALE, PNG_SCALE,
                0.95 * PNG_SCALE);
    else
        fprintf(out,
                "set terminal svg size %d, %d noenhanced font 'DejaVu Sans,13' "
                "background rgb 'white'\nsize = 0.7\n",
                WIDTH, height);
    fprintf(out, "png = %d\nset output 'plot-%s.%s'\nunset label\nunset object\nset label ", png,
            plot->name, png ? "png" : "svg");
    plot_text_put(out, plot->title, LONGEST_TITLE);
    fprintf(out, " at screen 0.015, %g font 'DejaVu Sans,16'\n", 1 - LINE_HEIGHT / frame->height);
    lay_legend(out, plot, frame->height);
    if (plot->kind == PLOT_ROWS)
        put_category_axis(out, plot);
    if (plot->kind == PLOT_SCATTER)
        plot_scatter_put_labels(out, plot, scatter_size_of(frame));
    if (plot->kind == PLOT_TREND)
        plot_trend_put_labels(out, plot);
    (plot->is_stack ? plot_stack_put_command : put_plot_command)(out, plot);
}

void plot_script(FILE *out, const struct plot *plot)
{
    const struct frame frame = frame_of(plot);
    fprintf(out,
            "reset session\npng = 0\nset encoding utf8\nunset key\nset errorbars small\n"
            "set border 3 lc rgb '#777777'\nset tics nomirror out scale 0.5 textcolor rgb 'black'\n"
            "set lmargin at screen %g\nset rmargin at screen %g\n"
            "set tmargin at screen %g\nset bmargin at screen %g\n",
            frame.left / WIDTH, 1 - (double)RIGHT / WIDTH, 1 - frame.top / frame.height,
            BOTTOM / frame.height);
    if (plot->kind == PLOT_SCATTER)
        plot_scatter_put_lines(out, plot, scatter_size_of(&frame));
    else
        put_value_axis(out, plot, plot->kind == PLOT_ROWS ? 'x' : 'y');
    if (plot->kind == PLOT_CURVES)
        put_x_axis(out, plot);
    if (plot->kind == PLOT_TREND)
        plot_trend_put_lines(out, plot);
    for (size_t i = 0; i < plot->series.count; i++)
        put_data(out, plot, i);
    put_bounds(out, plot, &frame);
    put_image(out, plot, &frame, false);
    put_image(out, plot, &frame, true);
}

#include "report/render/plot_axis.h"

#include "util/text.h"

/* On each side of a trend's reference, so that a steady cost looks steady. */
static const double TREND_SPAN = 0.05;

enum { TIC_GAP = 10 };

struct range {
    double lo, hi;
};

static struct range widened(struct range range, double value)
{
    return isfinite(value) ? (struct range){fmin(range.lo, value), fmax(range.hi, value)} : range;
}

struct plot_axis plot_axis_of_values(const struct plot *plot, char name, double length)
{
    struct range values = widened((struct range){INFINITY, -INFINITY}, plot->reference);
    struct range all = values;
    EACH_POINT (point, plot) {
        values = widened(values, point->value.value);
        all = widened(widened(widened(all, point->value.value), point->value.lo), point->value.hi);
    }
    if (plot->log_values && values.lo > 0 && values.hi >= 10 * values.lo) {
        const double lo = fmax(all.lo, values.lo / 2), margin = pow(all.hi / lo, 0.04);
        return (struct plot_axis){name, length, lo / margin, all.hi * margin, true};
    }
    all = !isnan(plot->reference) ? all : widened(all, 0);
    if (plot->kind == PLOT_TREND)
        all = widened(widened(all, (1 - TREND_SPAN) * plot->reference),
                      (1 + TREND_SPAN) * plot->reference);
    const double margin = all.hi > all.lo ? 0.05 * (all.hi - all.lo) : 1;
    const bool from_zero =
        isnan(plot->reference) && (plot->kind == PLOT_BARS ? values.lo : all.lo) >= 0;
    return (struct plot_axis){name, length, from_zero ? 0 : all.lo - margin, all.hi + margin,
                              false};
}

double plot_axis_place(const struct plot_axis *axis, double value)
{
    return axis->length * (axis->is_log ? log(value / axis->lo) / log(axis->hi / axis->lo)
                                        : (value - axis->lo) / (axis->hi - axis->lo));
}

void plot_axis_make_room(struct plot_axis *axis, double value, double pixels)
{
    const double place = plot_axis_place(axis, value);
    const double stretch =
        (pixels > 0 ? place : axis->length - place) / (axis->length - fabs(pixels));
    double *moved = pixels > 0 ? &axis->hi : &axis->lo;
    const double fixed = pixels > 0 ? axis->lo : axis->hi;
    if (stretch > 1 && isfinite(stretch) && *moved != 0)
        *moved = axis->is_log ? fixed * pow(*moved / fixed, stretch)
                              : fixed + (*moved - fixed) * stretch;
}

/* With the digits that place it within a small part of a pixel. */
static const char *end_text(const struct plot_axis *axis, double end)
{
    const double span = axis->is_log ? end : axis->hi - axis->lo;
    const double step = pow(10, floor(log10(span)) - 3);
    return text_of("%.9g", round(end / step) * step + 0.0);
}

struct plot_lines plot_axis_title(const struct plot_sheet *sheet, const struct plot_axis *axis)
{
    const struct plot *plot = sheet->plot;
    const char *title =
        axis->name == 'y' || plot_has_rows(plot) ? plot->value_label : plot->x_label;
    return plot_text_wrap(text_of("%s%s", title, axis->is_log ? " (log scale)" : ""), PLOT_TYPE,
                          axis->length + 1.5 * plot_sheet_right(sheet));
}

static void put_title(struct plot_sheet *sheet, const struct plot_axis *axis, const char *name,
                      const char *options)
{
    const struct plot_lines lines = plot_axis_title(sheet, axis);
    g_autofree char *svg = NULL, *png = NULL;
    for (size_t i = 0; i < lines.count; i++) {
        text_add(&svg, "\n", "%s", lines.items[i].svg);
        text_add(&png, "\n", "%s", lines.items[i].png);
    }
    plot_sheet_set(sheet, text_of("%slabel", name),
                   (struct plot_text){text_intern(svg ?: ""), text_intern(png ?: ""), lines.width},
                   options);
}

void plot_axis_put(struct plot_sheet *sheet, const struct plot_axis *axis)
{
    const char name = axis->name;
    const char *mover = name == 'x' ? "across" : "upward";
    fprintf(sheet->script, "\n# The %c axis; %s() moves along it by pixels.\n", name, mover);
    const double offset = 0.3 - (double)sheet->more_tic_lines;
    put_title(sheet, axis, text_of("%c", name), name == 'x' ? text_of("offset 0, %g", offset) : "");
    fprintf(sheet->script, "set %crange [%s:%s]\n", name, end_text(axis, axis->lo),
            end_text(axis, axis->hi));
    if (axis->is_log)
        fprintf(sheet->script, "set logscale %c\n%s(%c, pixels) = %c * %.6f**pixels\n", name, mover,
                name, name, pow(axis->hi / axis->lo, 1 / axis->length));
    else
        fprintf(sheet->script, "%s(%c, pixels) = %c + %#.4g * pixels\n", mover, name, name,
                (axis->hi - axis->lo) / axis->length);
}

/* Whether tics at these two values leave a gap between their labels. */
static bool has_room(const struct plot_axis *axis, double from, double to)
{
    const double width = plot_text_of(text_of("%.10g", to), PLOT_TYPE, PLOT_WIDTH).width;
    return axis->name == 'y' ||
           fabs(plot_axis_place(axis, to) - plot_axis_place(axis, from)) >= width + TIC_GAP;
}

/* gnuplot chooses its step without regard to the axis' length. */
static void put_sparse_tics(FILE *out, const struct plot_axis *axis, const char *name)
{
    static const double multiples[] = {1, 2, 5, 10, 20, 50, 100};
    const double unit = pow(10, floor(log10(axis->hi - axis->lo)) - 1);
    const double far = -axis->lo > axis->hi ? axis->lo : axis->hi;
    double step = unit;
    for (size_t i = 0; i < G_N_ELEMENTS(multiples); i++) {
        step = unit * multiples[i];
        /* Of two tics in a row, one has all the digits. */
        const double last = trunc(far / step) * step;
        if (has_room(axis, last - step, last) && has_room(axis, last, last - step))
            break;
    }
    fprintf(out, "set %stics %g\n", name, step);
}

/* Over a few decades, gnuplot's own tics would be too few. */
static void put_log_tics(FILE *out, const struct plot_axis *axis, const char *name)
{
    static const double multiples[] = {1, 2, 5};
    g_autofree char *list = NULL;
    for (int power = (int)floor(log10(axis->lo)); power <= log10(axis->hi); power++)
        for (size_t i = 0; i < G_N_ELEMENTS(multiples); i++)
            if (multiples[i] * pow(10, power) >= axis->lo &&
                multiples[i] * pow(10, power) <= axis->hi)
                text_add(&list, ", ", "%g", multiples[i] * pow(10, power));
    fprintf(out, "set %stics (%s)\n", name, list);
}

/* `name` is gnuplot's for the border that gets them. */
static void put_tics(const struct plot_sheet *sheet, const struct plot_axis *axis, const char *name)
{
    const double top = pow(10, floor(log10(fabs(axis->hi))));
    if (axis->is_log && axis->hi / axis->lo <= 3e4 && has_room(axis, top / 2, top))
        put_log_tics(sheet->script, axis, name);
    else if (!axis->is_log && axis->name == 'x' && sheet->is_narrow)
        put_sparse_tics(sheet->script, axis, name);
    /* Written in full, tics in the millions would overlap. */
    const char *format = axis->is_log && axis->lo >= 1 && axis->hi >= 1e6 ? "%.0s%c" : "%.10g";
    fprintf(sheet->script, "set format %s '%s'\n", name, format);
}

void plot_axis_put_values(struct plot_sheet *sheet, const struct plot_axis *axis)
{
    plot_axis_put(sheet, axis);
    put_tics(sheet, axis, text_of("%c", axis->name));
    fprintf(sheet->script, "set grid %ctics lt 1 lc rgb '#dddddd'\n", axis->name);
}

void plot_axis_repeat_on_top(struct plot_sheet *sheet)
{
    const struct plot_axis *axis = &sheet->x;
    fprintf(sheet->script, "set x2range [%s:%s]\n%sset x2tics offset 0, -0.3\n",
            end_text(axis, axis->lo), end_text(axis, axis->hi),
            axis->is_log ? "set logscale x2\n" : "");
    put_tics(sheet, axis, "x2");
    put_title(sheet, axis, "x2", "offset 0, -0.7");
}

const char *plot_axis_low_ends(const struct plot *plot, const struct plot_axis *axis)
{
    EACH_POINT (point, plot)
        if (axis->is_log && point->value.lo <= 0)
            return "($3 > 0 ? $3 : $2 / 1e6)";
    return "3";
}

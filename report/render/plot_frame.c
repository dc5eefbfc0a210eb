#include "report/render/plot_frame.h"

#include "report/render/plot_axis.h"
#include "util/memory.h"
#include "util/text.h"

/* In pixels. */
enum {
    EDGE = 14,
    LINE_GAP = 5,
    LEGEND_LINE = 20,
    LEGEND_KEY = 26,
    LEGEND_GAP = 18,
    AXIS_HEIGHT = 46,
    AXIS_LINE = 20,
};

static double room_of(const struct plot_sheet *sheet)
{
    return plot_sheet_width(sheet) - 2 * EDGE;
}

/* Gives where the next line starts. Like all places here, `y` counts from the top. */
static double put_lines(struct plot_sheet *sheet, const char *text, int type, const char *options,
                        double y)
{
    const struct plot_lines lines = plot_text_wrap(text, type, room_of(sheet));
    for (size_t i = 0; i < lines.count; i++)
        plot_sheet_write(sheet, lines.items[i], "at screen X(%d), Y(%.0f) %s", EDGE,
                         y + (double)i * (type + LINE_GAP) + type / 2.0, options);
    /* A gap shows where a text of several lines ends. */
    return y + (double)lines.count * (type + LINE_GAP) + (lines.count > 1 ? LINE_GAP : 0);
}

static void put_key(struct plot_sheet *sheet, size_t index, const struct plot_lines *name,
                    struct plot_spot at)
{
    const bool is_bar = sheet->styles[index].is_bar;
    if (is_bar || sheet->plot->kind == PLOT_CURVES)
        fprintf(sheet->script,
                "set arrow from screen X(%.0f), Y(%.0f) rto screen X(%d), 0 nohead ls %zu%s\n",
                at.x, at.y, LEGEND_KEY - LINE_GAP, index + 1, is_bar ? " lw 11" : "");
    if (!is_bar)
        fprintf(sheet->script, "set label %d '' at screen X(%.0f), Y(%.0f) point ls %zu\n",
                ++sheet->texts, at.x + (LEGEND_KEY - LINE_GAP) / 2.0, at.y, index + 1);
    for (size_t i = 0; i < name->count; i++)
        plot_sheet_write(sheet, name->items[i], "at screen X(%.0f), Y(%.0f)", at.x + LEGEND_KEY,
                         at.y + (double)i * PLOT_LINE);
}

/* Where each category is one series by that name, the axis says it all. */
static bool needs_legend(const struct plot *plot)
{
    EACH_POINT (point, plot)
        if (!plot_has_rows(plot) || !g_str_equal(plot->series[point->series].name,
                                                 plot->categories.items[(size_t)point->position]))
            return true;
    return false;
}

static double put_legend(struct plot_sheet *sheet, double y)
{
    if (!needs_legend(sheet->plot))
        return y;
    struct plot_spot at = {EDGE, y + LEGEND_LINE / 2.0};
    for (size_t i = 0; i < sheet->style_count; i++) {
        const struct plot_lines name =
            plot_text_wrap(sheet->plot->series[sheet->styles[i].series].name, PLOT_TYPE,
                           room_of(sheet) - LEGEND_KEY);
        if (i && (name.count > 1 || at.x + LEGEND_KEY + name.width > EDGE + room_of(sheet)))
            at = (struct plot_spot){EDGE, at.y + LEGEND_LINE};
        put_key(sheet, i, &name, at);
        at.x += name.count > 1 ? room_of(sheet) : LEGEND_KEY + name.width + LEGEND_GAP;
        at.y += (double)(MAX(name.count, 1) - 1) * PLOT_LINE;
    }
    return at.y + LEGEND_LINE / 2.0 + LINE_GAP;
}

static double put_notes(struct plot_sheet *sheet, double y)
{
    const struct plot *plot = sheet->plot;
    bool intervals = false, bounds = false, marks = false;
    EACH_POINT (point, plot) {
        intervals |= estimate_half_width(point->value) > 0;
        bounds |= point->bound || point->position_bound;
        marks |= point->in_kernel;
    }
    const bool has_lines = intervals || plot->kind == PLOT_TREND || plot->limit_count;
    const char *const notes[] = {
        !marks ? ""
               : plot->kernel_note ?: "* entered the kernel, although called through libc or the vDSO",
        has_lines ? plot->lines_note ?: "whiskers: 95% intervals, which may be too short to show" : "",
        bounds ? "arrows: bounds, which point toward the true value" : ""};
    for (size_t i = 0; i < G_N_ELEMENTS(notes); i++)
        y = put_lines(sheet, notes[i], PLOT_SMALL_TYPE, "font small tc rgb faint", y);
    for (size_t i = 0; i < plot->credits.count; i++)
        y = put_lines(sheet, plot->credits.items[i], PLOT_SMALL_TYPE, "font small tc rgb faint", y);
    return y;
}

static void put_styles(const struct plot_sheet *sheet)
{
    fputs("\n# A style for each series, in the order of the data's blocks.\n", sheet->script);
    for (size_t i = 0; i < sheet->style_count; i++) {
        const struct plot_style *style = &sheet->styles[i];
        fprintf(sheet->script, "set style line %zu lc rgb '%s' pt %d dt %d lw 1.3\n", i + 1,
                style->colour, style->shape, style->dashes);
    }
}

/* The height is known only after the texts, but the script needs it before them. */
void plot_frame_put(struct plot_sheet *sheet, double headroom)
{
    const struct plot *plot = sheet->plot;
    g_autofree char *texts = NULL;
    FILE *script = sheet->script;
    sheet->script = memory_require(open_memstream(&texts, &(size_t){0}));
    double y = put_lines(sheet, plot->title, PLOT_TITLE_TYPE, "font large", EDGE) + 2;
    for (size_t i = 0; i < plot->subtitle.count; i++)
        y = put_lines(sheet, plot->subtitle.items[i], PLOT_TYPE, "tc rgb faint", y);
    const double top = put_legend(sheet, y + LINE_GAP) + headroom;
    const double bottom = top + round(sheet->y.length);
    const size_t lines = sheet->more_tic_lines + plot_axis_title(sheet, &sheet->x).count;
    y = put_notes(sheet, bottom + AXIS_HEIGHT + (double)lines * AXIS_LINE) + LINE_GAP;
    fclose(sheet->script);
    sheet->script = script;

    const int width = plot_sheet_width(sheet), right = width - plot_sheet_right(sheet);
    fprintf(script,
            "width = %d; height = %.0f\n"
            "face = 'DejaVu Sans,%d'; large = ',%d'; small = ',%d'; faint = '#555555'\n",
            width, y, PLOT_TYPE, PLOT_TITLE_TYPE, PLOT_SMALL_TYPE);
    put_styles(sheet);
    fprintf(script,
            "\n# The graph, title, legend and notes. X() and Y() take pixels from the top left of\n"
            "# the image as it was first drawn, so all of it scales with width and height.\n"
            "X(pixels) = pixels / %d.; Y(pixels) = 1 - pixels / %.0f.\n"
            "set lmargin at screen X(%.0f); set rmargin at screen X(%d)\n"
            "set tmargin at screen Y(%.0f); set bmargin at screen Y(%.0f)\n"
            "set border 3 lc rgb '#777777'\n"
            "set tics nomirror out scale 0.5 tc rgb 'black'\nset key off noautotitle\n%s",
            width, y, right - sheet->x.length, right, top, bottom, texts);
}

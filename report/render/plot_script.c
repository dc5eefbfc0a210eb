#include "report/render/plot_script.h"

#include "report/render/plot_curves.h"
#include "report/render/plot_rows.h"
#include "report/render/plot_scatter.h"
#include "report/render/plot_stack.h"
#include "report/render/plot_trend.h"
#include "util/text.h"

static void (*const drawers[])(struct plot_sheet *sheet) = {
    [PLOT_ROWS] = plot_rows_draw,   [PLOT_BARS] = plot_rows_draw,
    [PLOT_STACK] = plot_stack_draw, [PLOT_CURVES] = plot_curves_draw,
    [PLOT_TREND] = plot_trend_draw, [PLOT_SCATTER] = plot_scatter_draw,
};

const char *plot_script_stem(const struct plot *plot, bool is_narrow)
{
    return text_of("%splot-%s", is_narrow ? ".narrow-" : "", plot->name);
}

static void put_openings(const struct plot_sheet *sheet)
{
    const char *name = plot_script_stem(sheet->plot, sheet->is_narrow);
    fprintf(sheet->script,
            "# gnuplot %s.gp\n"
            "# To restyle the plot, copy this script and its data to a folder of your own.\n"
            "reset\nset encoding utf8\nname = '%s'; data = name.'.dat'\n",
            name, name);
    fprintf(
        sheet->data,
        "# The data of %s.gp. Two empty lines end a block.\n"
        "# A point is drawn from `value`, `low` and `high`, and `text` is written beside it.\n"
        "# Offsets (dx, dy) are in pixels. In quotes, \\0042 is a quote and \\134 a backslash.\n",
        name);
}

static void put_arrow_rule(const struct plot_sheet *sheet)
{
    EACH_POINT (point, sheet->plot) {
        if (!point->bound && !point->position_bound)
            continue;
        fputs(
            "\n# A bound has an arrow toward the true value, and a rough figure has two.\n"
            "arrow(c, way) = strcol(c) eq 'rough' || strcol(c) eq (way < 0 ? 'upper' : 'lower')\n",
            sheet->script);
        return;
    }
}

/* The two terminals measure points and type differently. The PNG has twice the resolution. */
static void put_images(const struct plot_sheet *sheet)
{
    fprintf(sheet->script,
            "\nset errorbars %s; set pointintervalbox 0\n"
            "set terminal svg size width, height font face noenhanced background 'white'\n"
            "set output name.'.svg'\nsize = 0.7; set pointsize size\n%s\n",
            sheet->plot->kind == PLOT_BARS ? "1" : "small", sheet->command->str);
    if (!sheet->is_narrow)
        fprintf(sheet->script,
                "\nset terminal pngcairo size 2*width, 2*height font face fontscale 1.5 lw 2 butt "
                "noenhanced\n"
                "set output name.'.png'\nsize = 2.1; set pointsize size\n%sreplot\n",
                sheet->for_png->str);
    fputs("unset output\n", sheet->script);
}

void plot_script(FILE *script, FILE *data, const struct plot *plot, bool is_narrow)
{
    g_autoptr(GString) command = g_string_new(""), for_png = g_string_new("");
    g_autofree struct plot_label *labels = g_new0(struct plot_label, plot->point_count);
    struct plot_sheet sheet = {
        plot, script, data, is_narrow, .labels = labels, .command = command, .for_png = for_png};
    sheet.styles = plot_styles_of(plot, &sheet.style_count);
    put_openings(&sheet);
    drawers[plot->kind](&sheet);
    put_arrow_rule(&sheet);
    put_images(&sheet);
    g_free(sheet.styles);
}

#include "report/render/plot_stack.h"

/* In lines, from the middle of a category. */
static const double BAR_TOP = -0.38, BAR_BOTTOM = 0.12, TOTAL = 0.3;

bool plot_stack_has_bars(const struct plot *plot, size_t series)
{
    for (size_t i = 0; i < plot->point_count; i++)
        if (plot->points[i].series == series)
            return !isnan(plot->points[i].box_lo);
    return false;
}

/* Okabe and Ito's colours, and then three of Paul Tol's. */
const char *plot_stack_colour(const struct plot *plot, size_t series)
{
    static const char *const colours[] = {"#0072b2", "#e69f00", "#009e73", "#d55e00", "#56b4e9",
                                          "#cc79a7", "#f0e442", "#882255", "#999933", "#44aa99"};
    if (!plot_stack_has_bars(plot, series))
        return "#000000";
    return g_strcmp0(plot->rest, plot->series.items[series]) == 0
               ? "#bbbbbb"
               : colours[series % G_N_ELEMENTS(colours)];
}

/* Each series has its own height within the bar, so that intervals do not hide each other. */
double plot_stack_shift(const struct plot *plot, size_t series)
{
    if (!plot_stack_has_bars(plot, series))
        return TOTAL;
    return BAR_TOP +
           (BAR_BOTTOM - BAR_TOP) * (double)(series + 1) / (double)(plot->series.count + 1);
}

void plot_stack_put_command(FILE *out, const struct plot *plot)
{
    fputs("plot", out);
    for (size_t i = 0; i < plot->series.count; i++)
        if (plot_stack_has_bars(plot, i))
            fprintf(out,
                    " $series%zu using 2:1:5:6:(floor($1+0.5)%+g):(floor($1+0.5)%+g) "
                    "with boxxyerror fs solid noborder lc rgb '%s',",
                    i, BAR_TOP, BAR_BOTTOM, plot_stack_colour(plot, i));
    for (size_t i = 0; i < plot->series.count; i++)
        fprintf(out, "%s $series%zu using %s lw 1.3 lc rgb 'black'", i ? "," : "", i,
                plot_stack_has_bars(plot, i)
                    ? "2:($4>$3 ? $1 : NaN):3:4 with xerrorbars ps size * 0.4 pt 7"
                    : "2:1:3:4 with xerrorbars ps size pt 13");
    fputs("\nunset output\n", out);
}

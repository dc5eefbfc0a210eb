#include "report/render/plot_trend.h"

#include "report/render/plot_text.h"

enum { MOST_TICS = 5, LONGEST_TIC = 18, LONGEST_STEP_LABEL = 12, LONGEST_AXIS_LABEL = 88 };
/* The share of the axis that a step's label takes. */
static const double LABEL_SHARE = 0.08;

/* Each stands in the middle of its part of the axis, which leaves its label room on both sides. */
static size_t tic_at(const struct plot *plot, size_t index)
{
    return (2 * index + 1) * plot->categories.count / (2 * MIN(plot->categories.count, MOST_TICS));
}

static void put_levels(FILE *out, const struct plot *plot)
{
    for (size_t from = 0, to = 1; from < plot->point_count; from = to++) {
        const struct plot_point *first = &plot->points[from];
        while (to < plot->point_count && plot->points[to].level == first->level)
            to++;
        if (isfinite(first->level))
            fprintf(out, "set arrow from %g, %.9g to %g, %.9g nohead front lw 1.5 lc rgb 'black'\n",
                    first->position - 0.5, first->level, plot->points[to - 1].position + 0.5,
                    first->level);
    }
}

void plot_trend_put_lines(FILE *out, const struct plot *plot)
{
    const double count = (double)plot->categories.count, margin = 0.5 + 0.01 * count;
    fprintf(out, "set xrange [%g:%g]\nset xtics (", -margin, count - 1 + margin);
    for (size_t i = 0; i < MIN(plot->categories.count, MOST_TICS); i++)
        fprintf(out, "%s' ' %zu", i ? ", " : "", tic_at(plot, i));
    fputs(")\nset xlabel ", out);
    plot_text_put(out, plot->x_label, LONGEST_AXIS_LABEL);
    fputc('\n', out);
    put_levels(out, plot);
    for (const struct plot_point *point = plot->points; point < plot->points + plot->point_count;
         point++)
        if (point->label)
            fprintf(out, "set arrow from %g, graph 0 to %g, graph 1 nohead dt 2 lc rgb '#777777'\n",
                    point->position - 0.5, point->position - 0.5);
}

/* Where labels would overlap, the later step keeps its own. */
void plot_trend_put_labels(FILE *out, const struct plot *plot)
{
    for (size_t i = 0; i < MIN(plot->categories.count, MOST_TICS); i++) {
        fputs("set label ", out);
        plot_text_put(out, plot->categories.items[tic_at(plot, i)], LONGEST_TIC);
        fprintf(out, " at first %zu, graph 0 center offset 0, -1\n", tic_at(plot, i));
    }
    double free_up_to = INFINITY;
    for (size_t i = plot->point_count; i-- > 0;) {
        const struct plot_point *point = &plot->points[i];
        if (!point->label || point->position > free_up_to)
            continue;
        fputs("set label ", out);
        plot_text_put(out, point->label, LONGEST_STEP_LABEL);
        fprintf(out, " at first %g, graph 1 right offset 2, 0.5\n", point->position - 0.5);
        free_up_to = point->position - LABEL_SHARE * (double)plot->categories.count;
    }
}

#include "report/plot.h"

#include "report/number.h"
#include "util/memory.h"
#include "util/text.h"

/* strings_add_once(), but searching from the end, where the text of the next point usually is. */
static size_t index_of(struct strings *list, const char *text)
{
    for (size_t i = list->count; i-- > 0;)
        if (g_str_equal(list->items[i], text))
            return i;
    strings_add(list, text);
    return list->count - 1;
}

static struct plot_point *add_point(struct plot *plot, const char *series, double position,
                                    struct estimate value)
{
    struct plot_point *point = APPEND(plot->points, plot->point_count);
    *point = (struct plot_point){
        index_of(&plot->series, series), position, value, NAN, NAN, .bound = BOUND_NONE};
    return point;
}

struct plot_point *plot_add(struct plot *plot, const char *series, const char *category,
                            struct estimate value)
{
    if (!isfinite(value.value))
        return NULL;
    return add_point(plot, series, (double)index_of(&plot->categories, category), value);
}

struct plot_point *plot_add_xy(struct plot *plot, const char *series, double x,
                               struct estimate value)
{
    return isfinite(value.value) && isfinite(x) ? add_point(plot, series, x, value) : NULL;
}

void plot_stack(struct plot *plot, const char *series, const char *category, struct estimate amount,
                enum bound bound)
{
    struct plot_point *bar = plot_add(plot, series, category, amount);
    if (!bar)
        return;
    double start = 0;
    for (const struct plot_point *point = plot->points; point < bar; point++)
        if (point->position == bar->position)
            start = amount.value < 0 ? fmin(start, point->box_lo) : fmax(start, point->box_hi);
    bar->value = estimate_within(start + amount.value, start + amount.lo, start + amount.hi);
    bar->box_lo = fmin(start, bar->value.value);
    bar->box_hi = fmax(start, bar->value.value);
    plot_bound(bar, bound);
}

void plot_bound(struct plot_point *point, enum bound bound)
{
    if (!point || !bound)
        return;
    point->bound = bound;
    point->value = estimate_bare(point->value.value);
}

const char *plot_description(const struct plot *plot)
{
    double least = INFINITY, most = -INFINITY;
    for (size_t i = 0; i < plot->point_count; i++) {
        least = fmin(least, plot->points[i].value.value);
        most = fmax(most, plot->points[i].value.value);
    }
    return text_of("%s: from %s to %s, in %s.", plot->title, number_plain(least).text,
                   number_plain(most).text, plot->value_label);
}

void plot_free(struct plot *plot)
{
    strings_free(&plot->series);
    strings_free(&plot->categories);
    free(plot->points);
    free(plot);
}

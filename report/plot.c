#include "report/plot.h"

#include "report/names.h"
#include "report/number.h"
#include "util/memory.h"
#include "util/text.h"

/* Alternative text is read aloud, so past these it gives ranges and counts. */
enum { MOST_POINTS_TOLD = 18, MOST_SERIES_TOLD = 6, MOST_STEPS_TOLD = 5 };

/* strings_add_once(), but searching from the end, where the text of the next point usually is. */
static size_t index_of(struct strings *list, const char *text)
{
    for (size_t i = list->count; i-- > 0;)
        if (g_str_equal(list->items[i], text))
            return i;
    strings_add(list, text);
    return list->count - 1;
}

static size_t series_index(struct plot *plot, const char *name, const char *path)
{
    for (size_t i = plot->series_count; i-- > 0;)
        if (g_str_equal(plot->series[i].name, name))
            return i;
    *APPEND(plot->series, plot->series_count) =
        (struct plot_series){text_intern(name), text_intern(path)};
    return plot->series_count - 1;
}

const char *plot_series(struct plot *plot, const char *name, const char *path)
{
    series_index(plot, name, path);
    return name;
}

static struct plot_point *add_point(struct plot *plot, const char *series, double position,
                                    struct estimate value)
{
    struct plot_point *point = APPEND(plot->points, plot->point_count);
    *point = (struct plot_point){
        series_index(plot, series, NULL), position, value, NAN, NAN, .bound = BOUND_NONE};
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

struct plot_point *plot_stack(struct plot *plot, const char *series, const char *category,
                              struct estimate amount, enum bound bound)
{
    struct plot_point *part = plot_bound(plot_add(plot, series, category, amount), bound);
    if (!part)
        return NULL;
    part->figure = plot_figure(plot, part, false);
    double start = 0;
    for (const struct plot_point *point = plot->points; point < part; point++)
        if (point->position == part->position)
            start = amount.value < 0 ? fmin(start, point->box_lo) : fmax(start, point->box_hi);
    part->value = estimate_bare(start + amount.value);
    part->box_lo = fmin(start, part->value.value);
    part->box_hi = fmax(start, part->value.value);
    return part;
}

struct plot_point *plot_bound(struct plot_point *point, enum bound bound)
{
    if (point && bound) {
        point->bound = bound;
        point->value = estimate_bare(point->value.value);
    }
    return point;
}

bool plot_repeats(const struct plot *plot, const struct plot *other)
{
    if (plot->point_count != other->point_count)
        return false;
    EACH_POINT (point, plot) {
        bool found = false;
        EACH_POINT (same, other)
            found |= point->value.value == same->value.value &&
                     plot->series[point->series].name == other->series[same->series].name &&
                     g_str_equal(plot->categories.items[(size_t)point->position],
                                 other->categories.items[(size_t)same->position]);
        if (!found)
            return false;
    }
    return true;
}

void plot_retitle(struct plot *plot, const char *title)
{
    struct strings lines = {0};
    strings_add(&lines, plot->title);
    for (size_t i = 0; i < plot->subtitle.count; i++)
        strings_add(&lines, plot->subtitle.items[i]);
    strings_free(&plot->subtitle);
    plot->subtitle = lines;
    plot->title = text_intern(title);
}

void plot_free(struct plot *plot)
{
    strings_free(&plot->subtitle);
    strings_free(&plot->credits);
    strings_free(&plot->categories);
    if (plot->sources)
        g_hash_table_unref(plot->sources);
    free(plot->series);
    free(plot->points);
    free(plot);
}

static struct number figure_of(const struct plot *plot, const struct plot_point *point, bool brief)
{
    const bool is_exact = plot->has_ranges || estimate_half_width(point->value) == 0;
    const struct estimate value = is_exact ? estimate_bare(point->value.value) : point->value;
    const bool is_change = plot->kind == PLOT_ROWS && plot->reference == 0;
    if (plot->unit == UNIT_INSTRUCTIONS && !point->bound)
        return (brief ? number_count : number_counted)(value, is_change ? "+" : "");
    if (is_change)
        return number_bounded_difference(value, point->bound);
    return brief && !point->bound ? number_brief(value) : number_bounded(value, point->bound);
}

const char *plot_figure(const struct plot *plot, const struct plot_point *point, bool brief)
{
    return point->figure ?: text_intern(figure_of(plot, point, brief).text);
}

/* Its category, label or x. */
static const char *place_words(const struct plot *plot, const struct plot_point *point)
{
    if (plot->kind == PLOT_CURVES)
        return text_of("at %.9g", point->position);
    if (plot->kind == PLOT_SCATTER)
        return text_of("%s at a step of %s", point->label,
                       number_bounded_duration(point->position, point->position_bound).text);
    return plot->categories.items[(size_t)point->position];
}

static const char *value_words(const struct plot *plot, const struct plot_point *point)
{
    return text_of("%s%s", plot_figure(plot, point, true),
                   point->in_kernel ? " (in the kernel)" : "");
}

/* Rows are told category by category, and the others series by series. */
static void tell_points(char **text, const struct plot *plot)
{
    const bool by_category = plot_has_rows(plot);
    for (size_t i = 0; i < (by_category ? plot->categories.count : plot->series_count); i++) {
        g_autofree char *list = NULL;
        EACH_POINT (point, plot) {
            const char *name =
                by_category ? plot->series[point->series].name : place_words(plot, point);
            if ((by_category ? (size_t)point->position : point->series) != i)
                continue;
            if (by_category && g_str_equal(name, plot->categories.items[i]))
                name = "";
            text_add(&list, ", ", "%s%s", names_around("", name, by_category ? " " : ": "),
                     value_words(plot, point));
        }
        if (list)
            text_append(text, " %s%s %s.",
                        by_category ? plot->categories.items[i] : plot->series[i].name,
                        by_category ? ":" : ",", list);
    }
}

static double size_of(const struct plot_point *point, bool is_part)
{
    if (!is_part || isnan(point->box_lo))
        return point->value.value;
    return (point->box_hi - point->box_lo) * (point->value.value < 0 ? -1 : 1);
}

static void tell_ranges(char **text, const struct plot *plot)
{
    const bool stacked = plot->kind == PLOT_STACK;
    size_t told = 0;
    for (size_t i = 0; i < plot->series_count; i++) {
        const struct plot_point *least = NULL, *most = NULL;
        EACH_POINT (point, plot) {
            if (point->series != i)
                continue;
            least = !least || size_of(point, stacked) < size_of(least, stacked) ? point : least;
            most = !most || size_of(point, stacked) >= size_of(most, stacked) ? point : most;
        }
        const bool is_total = least && stacked && isnan(least->box_lo);
        if (!least || (!is_total && told++ >= MOST_SERIES_TOLD))
            continue;
        text_append(text, " %s: %s%s (%s)", plot->series[i].name, least == most ? "" : "from ",
                    plot_figure(plot, least, true), place_words(plot, least));
        if (least != most)
            text_append(text, " to %s (%s)", plot_figure(plot, most, true),
                        place_words(plot, most));
        text_append(text, ".");
    }
    if (told > MOST_SERIES_TOLD)
        text_append(text, " Left out: %zu more series.", told - MOST_SERIES_TOLD);
}

static void tell_trend(char **text, const struct plot *plot)
{
    const struct plot_point *first = plot->points, *last = first + plot->point_count - 1;
    text_append(text, " First %s, at %s; last %s, at %s.", value_words(plot, first),
                place_words(plot, first), value_words(plot, last), place_words(plot, last));
    g_auto(auto_strings) steps = {0};
    EACH_POINT (point, plot)
        if (point->label)
            strings_add_printf(&steps, "%s at %s", point->label, place_words(plot, point));
    text_append(text, "%s", names_around(" Steps: ", names_list(&steps, MOST_STEPS_TOLD), "."));
}

const char *plot_description(const struct plot *plot)
{
    g_autofree char *text = g_strconcat(plot->title, ".", NULL);
    for (size_t i = 0; i < plot->subtitle.count; i++)
        text_append(&text, " %s.", plot->subtitle.items[i]);
    text_append(&text, " Values: %s", plot->value_label);
    text_append(&text, "%s.",
                plot->kind == PLOT_CURVES    ? text_of(", by %s", plot->x_label)
                : plot->kind == PLOT_SCATTER ? ", in ns"
                                             : "");
    if (plot->kind == PLOT_TREND && plot->point_count)
        tell_trend(&text, plot);
    else
        (plot->point_count <= MOST_POINTS_TOLD ? tell_points : tell_ranges)(&text, plot);
    return text_intern(text);
}

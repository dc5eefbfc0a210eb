#include "report/render/plot_style.h"

#include "util/memory.h"
#include "util/text.h"

/* gnuplot's point types. The one before each is its hollow form. */
enum { SQUARE = 5, CIRCLE = 7, TRIANGLE = 9, WEDGE = 11, DIAMOND = 13, PENTAGON = 15 };

struct guise {
    const char *colour;
    int shape;
};

/* Okabe and Ito's colours, which stay distinct to colour-blind eyes, and a brown. */
static const struct {
    const char *name;
    struct guise look;
} paths[] = {
    {"libc", {"#0072b2", CIRCLE}},    {"vdso", {"#009e73", TRIANGLE}},
    {"syscall", {"#d55e00", SQUARE}}, {"inline", {"#56b4e9", PENTAGON}},
    {"int80", {"#e69f00", DIAMOND}},  {"vsyscall", {"#6b4a1f", WEDGE}},
};

/* For what is no path: none of their colours, and none of the shapes of the first three. */
static const struct guise others[] = {
    {"#222222", DIAMOND},   {"#aa4499", WEDGE},        {"#a39400", PENTAGON},
    {"#9988ee", DIAMOND},   {"#882255", PENTAGON},     {"#444444", DIAMOND - 1},
    {"#332288", WEDGE - 1}, {"#cc6677", PENTAGON - 1},
};
static const struct guise total = {"#000000", DIAMOND}, rest = {"#bbbbbb", DIAMOND};

/* For a stack's parts, which have no shapes. None is so light that the dark page would lose it. */
static const char *const fills[] = {"#8877dd", "#ccaa33", "#aa3366", "#66bbdd", "#666611",
                                    "#ee8899", "#442299", "#333333", "#aa7755", "#557788"};

static size_t path_rank(const char *path)
{
    size_t rank = 0;
    while (rank < G_N_ELEMENTS(paths) && g_strcmp0(paths[rank].name, path) != 0)
        rank++;
    return rank;
}

/* A path that only another tool has gets its look from its name. */
static struct guise look_of_path(const char *path)
{
    const size_t rank = path_rank(path);
    return rank < G_N_ELEMENTS(paths) ? paths[rank].look
                                      : others[g_str_hash(path) % G_N_ELEMENTS(others)];
}

/* How many series before this one are of its path. */
static size_t turn_of(const struct plot *plot, const struct plot_style *styles, size_t index)
{
    size_t turn = 0;
    for (size_t i = 0; i < index; i++)
        turn += plot->series[styles[i].series].path == plot->series[styles[index].series].path;
    return turn;
}

/* The series of one path differ as filled and hollow, and curves also by their dashes. */
static bool paths_tell_apart(const struct plot *plot, const struct plot_style *styles, size_t count)
{
    const size_t forms = plot->kind == PLOT_CURVES ? 3 : 2;
    for (size_t i = 0; i < count; i++)
        if (!plot->series[styles[i].series].path || turn_of(plot, styles, i) >= forms)
            return false;
    return true;
}

static struct guise look_in_stack(const struct plot *plot, const struct plot_style *style,
                                  size_t index)
{
    if (!style->is_bar)
        return total;
    return g_strcmp0(plot->rest, plot->series[style->series].name) == 0
               ? rest
               : (struct guise){fills[index % G_N_ELEMENTS(fills)], DIAMOND};
}

/* Once the looks are used up, the colours come round with other shapes. */
static struct guise other_look(size_t index)
{
    const size_t count = G_N_ELEMENTS(others);
    return (struct guise){others[index % count].colour,
                          others[(index + index / count) % count].shape};
}

static void dress(const struct plot *plot, struct plot_style *styles, size_t count)
{
    const bool by_path = paths_tell_apart(plot, styles, count);
    for (size_t i = 0; i < count; i++) {
        const int turn = by_path ? (int)turn_of(plot, styles, i) : 0;
        const struct guise look = plot->kind == PLOT_STACK ? look_in_stack(plot, &styles[i], i)
                                  : by_path ? look_of_path(plot->series[styles[i].series].path)
                                            : other_look(i);
        styles[i].colour = look.colour;
        styles[i].shape = look.shape - (turn == 1 && look.shape % 2);
        styles[i].dashes = plot->kind == PLOT_CURVES ? 1 + turn : 1;
    }
}

/* Bars come before totals, and the series that are just a path in the paths' own order. */
static int in_order(const void *left, const void *right, void *data)
{
    const struct plot *plot = data;
    const struct plot_style *both[] = {left, right};
    int ranks[2];
    for (size_t i = 0; i < 2; i++) {
        const struct plot_series *series = &plot->series[both[i]->series];
        ranks[i] = (int)path_rank(series->name == series->path ? series->path : NULL);
    }
    return both[1]->is_bar - both[0]->is_bar
               ?: ranks[0] - ranks[1] ?: (int)both[0]->series - (int)both[1]->series;
}

struct plot_style *plot_styles_of(const struct plot *plot, size_t *count)
{
    g_autofree bool *seen = g_new0(bool, plot->series_count);
    struct plot_style *styles = g_new(struct plot_style, plot->series_count);
    *count = 0;
    EACH_POINT (point, plot) {
        const bool is_part = plot->kind == PLOT_STACK && !isnan(point->box_lo);
        if (!seen[point->series])
            styles[(*count)++] =
                (struct plot_style){point->series, .is_bar = is_part || plot->kind == PLOT_BARS};
        seen[point->series] = true;
    }
    g_qsort_with_data(styles, (int)*count, sizeof *styles, in_order, (void *)plot);
    dress(plot, styles, *count);
    return styles;
}

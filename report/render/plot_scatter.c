/* Labels are placed one by one, each at the nearest spot where it covers least. */
#include "report/render/plot_scatter.h"

#include "report/number.h"
#include "report/render/plot_text.h"
#include "util/memory.h"
#include "util/text.h"

/* In pixels. */
enum { POINT_RADIUS = 7, TEXT_HEIGHT = 15, RING_GAP = 11, DASH = 5 };
enum { RINGS = 22, DIRECTIONS = 16, LONGEST_TEXT = 40, MOST_TICS = 11 };

/* From the graph's lower left corner. */
struct box {
    double left, bottom, right, top;
};

struct spot {
    double x, y;
};

/* In powers of ten. */
struct span {
    double lo, hi;
};

struct label {
    const char *text;
    struct box box;
    struct spot from, to; /* the line to its point, if they differ */
};

typedef struct scatter {
    const struct plot *plot;
    struct scatter_size size;
    struct span x, y;
    struct box *taken;
    size_t taken_count;
    struct label *labels;
    size_t label_count;
} auto_scatter;

static void scatter_free(struct scatter *scatter)
{
    g_free(scatter->taken);
    g_free(scatter->labels);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(auto_scatter, scatter_free)

static struct span spanning(struct span span, double value)
{
    return (struct span){fmin(span.lo, log10(value)), fmax(span.hi, log10(value))};
}

/* With room for the arrows and labels of the outermost points. */
static struct span padded(struct span span)
{
    const double margin = fmax(0.09 * (span.hi - span.lo), 0.3);
    return (struct span){span.lo - margin, span.hi + margin};
}

/* The x axis holds every limit, and the y axis the lowest. */
static void choose_spans(struct scatter *scatter)
{
    const struct plot *plot = scatter->plot;
    struct span x = {INFINITY, -INFINITY}, y = x;
    for (size_t i = 0; i < plot->point_count; i++) {
        x = spanning(x, plot->points[i].position);
        y = spanning(y, plot->points[i].value.value);
    }
    for (size_t i = 0; i < plot->limit_count; i++)
        x = spanning(x, plot->limits[i]);
    scatter->x = padded(x);
    scatter->y = padded(plot->limit_count ? spanning(y, plot->limits[plot->limit_count - 1]) : y);
}

static struct spot spot_at(const struct scatter *scatter, double x, double y)
{
    const struct span across = scatter->x, up = scatter->y;
    return (struct spot){scatter->size.width * (log10(x) - across.lo) / (across.hi - across.lo),
                         scatter->size.height * (log10(y) - up.lo) / (up.hi - up.lo)};
}

static struct spot spot_of(const struct scatter *scatter, const struct plot_point *point)
{
    return spot_at(scatter, point->position, point->value.value);
}

static struct spot corner_of(const struct scatter *scatter, double limit)
{
    const struct spot corner = spot_at(scatter, limit, limit);
    return (struct spot){corner.x, fmin(corner.y, scatter->size.height)};
}

static void take(struct scatter *scatter, struct box box)
{
    *APPEND(scatter->taken, scatter->taken_count) = box;
}

static void take_point(struct scatter *scatter, const struct plot_point *point)
{
    const struct spot at = spot_of(scatter, point);
    const double arrow = scatter->size.arrow, across = POINT_RADIUS;
    take(scatter, (struct box){at.x - (point->position_bound & BOUND_UPPER ? arrow : across),
                               at.y - (point->bound & BOUND_UPPER ? arrow : across),
                               at.x + (point->position_bound & BOUND_LOWER ? arrow : across),
                               at.y + (point->bound & BOUND_LOWER ? arrow : across)});
}

static double text_length(const struct scatter *scatter, const char *text)
{
    return (double)plot_text_width(text, LONGEST_TEXT) * scatter->size.character;
}

static double overlap(struct box a, struct box b)
{
    return fmax(0, fmin(a.right, b.right) - fmax(a.left, b.left)) *
           fmax(0, fmin(a.top, b.top) - fmax(a.bottom, b.bottom));
}

static struct box around(struct spot spot, double reach)
{
    return (struct box){spot.x - reach, spot.y - reach, spot.x + reach, spot.y + reach};
}

static struct spot between(struct spot from, struct spot to, double share)
{
    return (struct spot){from.x + (to.x - from.x) * share, from.y + (to.y - from.y) * share};
}

/* The area that a label covers or has outside the graph, and that its line crosses on the way. */
static double harm_of(const struct scatter *scatter, const struct label *label)
{
    enum { OUTSIDE_WEIGHT = 8, SAMPLES = 16 };
    const struct box box = label->box, graph = {0, 0, scatter->size.width, scatter->size.height};
    double harm = OUTSIDE_WEIGHT * (overlap(box, box) - overlap(box, graph));
    for (size_t i = 0; i < scatter->taken_count; i++) {
        const struct box taken = scatter->taken[i];
        const bool is_at_point = overlap(around(label->to, 1), taken) > 0;
        harm += overlap(box, taken);
        for (int at = 0; !is_at_point && at < SAMPLES; at++)
            harm +=
                overlap(around(between(label->from, label->to, (double)at / SAMPLES), 2), taken);
    }
    return harm;
}

/* Directions alternate above and below the right-hand one. */
static struct label label_toward(const char *text, double length, struct spot at, int ring,
                                 int direction)
{
    const int turn = (direction + 1) / 2 * (direction % 2 ? 1 : -1);
    const double angle = 2 * M_PI * turn / DIRECTIONS, reach = POINT_RADIUS + 2 + ring * RING_GAP;
    const struct spot end = {at.x + reach * cos(angle), at.y + reach * sin(angle)};
    const double left = end.x - length * (1 - fmax(-1, fmin(1, 4 * cos(angle)))) / 2;
    const double bottom = end.y - TEXT_HEIGHT * (1 - sin(angle)) / 2;
    return (struct label){
        text, {left, bottom, left + length, bottom + TEXT_HEIGHT}, end, ring ? at : end};
}

static void place(struct scatter *scatter, const char *text, struct spot at)
{
    const double length = text_length(scatter, text);
    struct label best = {0};
    double least = INFINITY;
    for (int i = 0; i < RINGS * DIRECTIONS && least > 0.5; i++) {
        const struct label label = label_toward(text, length, at, i / DIRECTIONS, i % DIRECTIONS);
        const double harm = harm_of(scatter, &label);
        if (!i || harm < least) {
            best = label;
            least = harm;
        }
    }
    *APPEND(scatter->labels, scatter->label_count) = best;
    take(scatter, best.box);
}

/* Inside its line, as near the corner as there is room. */
static void name_limit(struct scatter *scatter, double limit)
{
    const char *text = text_of("within %s", number_duration(limit).text);
    const struct spot corner = corner_of(scatter, limit);
    const double right = fmax(corner.x - DASH, text_length(scatter, text));
    struct label label;
    int lines = 0;
    do {
        const double top = corner.y - DASH - lines++ * TEXT_HEIGHT;
        label = (struct label){text,
                               {right - text_length(scatter, text), top - TEXT_HEIGHT, right, top},
                               {right, top},
                               {right, top}};
    } while (harm_of(scatter, &label) > 0.5 && label.box.bottom > TEXT_HEIGHT);
    *APPEND(scatter->labels, scatter->label_count) = label;
    take(scatter, label.box);
}

static bool touch(const struct scatter *scatter, const struct plot_point *a,
                  const struct plot_point *b)
{
    const struct spot one = spot_of(scatter, a), other = spot_of(scatter, b);
    return a->series == b->series && hypot(one.x - other.x, one.y - other.y) < POINT_RADIUS;
}

/* Points of one series that cover each other share a label, which names as many as fit. */
static const char *shared_text(const struct scatter *scatter, size_t first, bool *named)
{
    const struct plot *plot = scatter->plot;
    const char *text = plot->points[first].label;
    size_t more = 0;
    for (size_t i = first + 1; i < plot->point_count; i++) {
        if (named[i] || !touch(scatter, &plot->points[first], &plot->points[i]))
            continue;
        named[i] = true;
        const char *longer = text_of("%s, %s", text, plot->points[i].label);
        if (strlen(longer) + strlen(" +99") <= LONGEST_TEXT)
            text = longer;
        else
            more++;
    }
    return more ? text_of("%s +%zu", text, more) : text;
}

static struct scatter laid_out(const struct plot *plot, struct scatter_size size)
{
    struct scatter scatter = {.plot = plot, .size = size};
    choose_spans(&scatter);
    for (size_t i = 0; i < plot->point_count; i++)
        take_point(&scatter, &plot->points[i]);
    for (size_t i = 0; i < plot->limit_count; i++)
        name_limit(&scatter, plot->limits[i]);
    g_autofree bool *named = g_new0(bool, plot->point_count);
    for (size_t i = 0; i < plot->point_count; i++)
        if (!named[i])
            place(&scatter, shared_text(&scatter, i, named), spot_of(&scatter, &plot->points[i]));
    return scatter;
}

static void put_axis(FILE *out, char axis, struct span span, const char *title)
{
    const int stride = (int)ceil((span.hi - span.lo) / MOST_TICS);
    const char *separator = "";
    fprintf(out, "set logscale %c\nset %crange [%.9g:%.9g]\nset %ctics (", axis, axis,
            pow(10, span.lo), pow(10, span.hi), axis);
    for (int power = (int)floor(span.lo); power <= span.hi; power += stride, separator = ", ")
        fprintf(out, "%s'%s' 1e%d", separator, number_duration(pow(10, power)).text, power);
    fprintf(out, ")\nset grid %ctics lt 1 lc rgb '#eeeeee'\nset %clabel ", axis, axis);
    plot_text_put(out, title, 2 * (size_t)LONGEST_TEXT);
    fputc('\n', out);
}

static void put_line(FILE *out, const struct scatter *scatter, struct spot from, struct spot to,
                     const char *style)
{
    const struct scatter_size size = scatter->size;
    fprintf(out, "set arrow from graph %g, %g to graph %g, %g nohead back %s\n",
            from.x / size.width, from.y / size.height, to.x / size.width, to.y / size.height,
            style);
}

/* Dash by dash, so that it gives way to the labels. */
static void put_dashed(FILE *out, const struct scatter *scatter, struct spot from, struct spot to)
{
    const int halves = (int)(hypot(to.x - from.x, to.y - from.y) / DASH);
    for (int half = 0; half < halves; half += 2) {
        const struct spot start = between(from, to, (double)half / halves),
                          end = between(from, to, (double)(half + 1) / halves);
        double covered = 0;
        for (size_t i = 0; i < scatter->label_count; i++)
            covered += overlap(around(between(start, end, 0.5), 1), scatter->labels[i].box);
        if (covered == 0)
            put_line(out, scatter, start, end, "lw 1.2 lc rgb '#777777'");
    }
}

void plot_scatter_put_lines(FILE *out, const struct plot *plot, struct scatter_size size)
{
    g_auto(auto_scatter) scatter = laid_out(plot, size);
    put_axis(out, 'x', scatter.x, plot->x_label);
    put_axis(out, 'y', scatter.y, text_of("%s (log scale)", plot->value_label));
    for (size_t i = 0; i < plot->limit_count; i++) {
        const struct spot corner = corner_of(&scatter, plot->limits[i]);
        put_dashed(out, &scatter, corner, (struct spot){corner.x, 0});
        if (corner.y < size.height)
            put_dashed(out, &scatter, corner, (struct spot){0, corner.y});
    }
    for (size_t i = 0; i < scatter.label_count; i++)
        put_line(out, &scatter, scatter.labels[i].from, scatter.labels[i].to,
                 "lw 0.7 lc rgb '#999999'");
}

void plot_scatter_put_labels(FILE *out, const struct plot *plot, struct scatter_size size)
{
    g_auto(auto_scatter) scatter = laid_out(plot, size);
    for (size_t i = 0; i < scatter.label_count; i++) {
        const struct label *label = &scatter.labels[i];
        const struct box box = label->box;
        /* The text is anchored on the side of its point, since its length is only estimated. */
        const double side = round(2 * (label->from.x - box.left) / (box.right - box.left)) / 2;
        fputs("set label ", out);
        plot_text_put(out, label->text, LONGEST_TEXT);
        fprintf(out, " at graph %g, %g %s front font 'DejaVu Sans,11' tc rgb '%s'\n",
                (box.left + side * (box.right - box.left)) / size.width,
                (box.bottom + box.top) / 2 / size.height,
                side < 0.5   ? "left"
                : side > 0.5 ? "right"
                             : "center",
                i < plot->limit_count ? "#777777" : "#000000");
    }
}

#include "report/render/plot_stack.h"

#include "report/render/plot_axis.h"
#include "report/render/plot_rows.h"
#include "util/text.h"

enum { ROW_HEIGHT = 60, FIGURE_GAP = 6 };

/* Whether the figures of two parts, if the other has one, leave a gap between them. */
static bool is_clear_of(const struct plot_sheet *sheet, const struct plot_point *part,
                        const struct plot_point *other)
{
    const struct plot_label *one = plot_sheet_label(sheet, part),
                            *two = plot_sheet_label(sheet, other);
    const double apart = plot_axis_place(&sheet->x, (part->box_lo + part->box_hi) / 2) -
                         plot_axis_place(&sheet->x, (other->box_lo + other->box_hi) / 2);
    return part == other || part->position != other->position || isnan(other->box_lo) ||
           !two->text.svg || fabs(apart) >= (one->text.width + two->text.width) / 2 + FIGURE_GAP;
}

static int widest_first(const void *left, const void *right)
{
    const struct plot_point *a = *(const struct plot_point *const *)left,
                            *b = *(const struct plot_point *const *)right;
    const double first = a->box_hi - a->box_lo, second = b->box_hi - b->box_lo;
    return (first < second) - (first > second);
}

/* Each figure stands above the middle of its part. Where two collide, the wider part keeps its. */
static void label_parts(struct plot_sheet *sheet)
{
    g_autoptr(GPtrArray) parts = g_ptr_array_new();
    EACH_POINT (point, sheet->plot)
        if (point->box_hi > point->box_lo)
            g_ptr_array_add(parts, (void *)point);
    g_ptr_array_sort(parts, widest_first);
    for (size_t i = 0; i < parts->len; i++) {
        const struct plot_point *part = parts->pdata[i];
        struct plot_label *label = plot_sheet_label(sheet, part);
        label->text =
            plot_text_of(plot_figure(sheet->plot, part, true), PLOT_SMALL_TYPE, PLOT_WIDTH);
        for (size_t other = 0; label->text.svg && other < i; other++)
            if (!is_clear_of(sheet, part, parts->pdata[other]))
                label->text = (struct plot_text){0};
    }
}

void plot_stack_draw(struct plot_sheet *sheet)
{
    plot_rows_begin(sheet, ROW_HEIGHT);
    EACH_POINT (point, sheet->plot)
        if (isnan(point->box_lo))
            plot_rows_label(sheet, point, plot_figure(sheet->plot, point, false));
    label_parts(sheet);
    const char *texts = plot_rows_put(sheet);
    size_t parts = 0;
    while (parts < sheet->style_count && sheet->styles[parts].is_bar)
        parts++;
    fprintf(sheet->script,
            "# Each part bears its interval at its own height in the bar; a total is below it.\n"
            "top = -0.22; bottom = 0.16\n"
            "y(s) = $1 + (s > %zu ? 0.32 : top + (bottom - top) * s / %zu)\n",
            parts, parts + 1);
    const char *each = plot_sheet_each(parts);
    if (parts) {
        plot_sheet_draw(
            sheet, "%s using 2:1:8:9:($1+top):($1+bottom) with boxxyerror fs solid noborder ls s",
            each);
        plot_sheet_draw(sheet,
                        "%s using 2:($4>$3 ? y(s) : NaN):3:4 \\\n"
                        "         with xerrorbars ls s lc rgb 'black' pt 7 ps 0.4*size",
                        each);
        plot_sheet_draw(sheet, "%s using (($8+$9)/2):($1+top-0.13):%s with labels font small", each,
                        texts);
    }
    if (parts < sheet->style_count) {
        each = text_of("for [s=%zu:%zu] data index s-1", parts + 1, sheet->style_count);
        plot_sheet_draw(sheet, "%s using 2:(y(s)):3:4 with xerrorbars ls s", each);
        plot_sheet_draw(sheet, "%s using (across($4, $7)):(y(s)):%s with labels left", each, texts);
    }
    plot_rows_draw_bounds(sheet);
}

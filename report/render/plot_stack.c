#include "report/render/plot_stack.h"

#include "report/render/plot_axis.h"
#include "report/render/plot_rows.h"
#include "util/text.h"

/* In pixels. A row has its bar, its total, and the lines of its parts' figures. */
enum { BAR_TOP = 9, BAR_BOTTOM = 31, TOTAL = 41, FIGURES = 58, PADDING = 14, SWATCH = 9, GAP = 14 };

/*
 * The parts' figures follow each other under the bar, each after a swatch: a part may be too thin
 * for its figure, and whiskers of parts would cover each other. Gives the lowest line's place.
 */
static double label_parts(struct plot_sheet *sheet, size_t row)
{
    const double zero = plot_axis_place(&sheet->x, 0);
    const double start = (zero < sheet->x.length / 2 ? zero : 0) + SWATCH;
    struct plot_spot at = {start, FIGURES};
    double lowest = TOTAL;
    EACH_POINT (part, sheet->plot) {
        if ((size_t)part->position != row || !(part->box_hi > part->box_lo))
            continue;
        const struct plot_text text = plot_text_of(part->figure, PLOT_SMALL_TYPE, PLOT_WIDTH);
        if (at.x > start && at.x + SWATCH + text.width > sheet->x.length)
            at = (struct plot_spot){start, at.y + PLOT_LINE};
        *plot_sheet_label(sheet, part) = (struct plot_label){text, .at = at};
        at.x += SWATCH + text.width + GAP;
        lowest = at.y;
    }
    return lowest;
}

static void draw_parts(struct plot_sheet *sheet, size_t parts, const char *texts)
{
    const char *each = plot_sheet_each(parts);
    plot_sheet_draw(
        sheet, "%s using 2:1:8:9:(down(top)):(down(bottom)) with boxxyerror fs solid noborder ls s",
        each);
    plot_sheet_draw(sheet,
                    "%s using (across(left, $7)):($9>$8 ? down($10) : NaN) \\\n"
                    "         with points ls s pt 5 ps 1.4*size",
                    each);
    plot_sheet_draw(sheet,
                    "%s using (across(left, $7+%d)):(down($10)):%s with labels left font small",
                    each, SWATCH, texts);
}

void plot_stack_draw(struct plot_sheet *sheet)
{
    plot_rows_choose_axis(sheet);
    EACH_POINT (point, sheet->plot)
        if (isnan(point->box_lo))
            plot_rows_label(sheet, point, plot_figure(sheet->plot, point, false));
    double height = 0;
    for (size_t row = 0; row < sheet->plot->categories.count; row++)
        height = fmax(height, label_parts(sheet, row) + PADDING);
    const struct plot_band band = plot_rows_begin(sheet, height);
    const char *texts = plot_rows_put(sheet, band);
    size_t parts = 0;
    while (parts < sheet->style_count && sheet->styles[parts].is_bar)
        parts++;
    fprintf(
        sheet->script,
        "# down() takes pixels from the top of a row. A part's figure is placed from the left.\n"
        "down(pixels) = $1 %+.4f + %#.4g * pixels; left = %.6g; top = %d; bottom = %d\n"
        "y(s) = down(s > %zu ? %d : top + (bottom - top) * s / %zu.)\n",
        band.middle - band.height / 2, band.height / height, sheet->x.lo, BAR_TOP, BAR_BOTTOM,
        parts, TOTAL, parts + 1);
    if (parts)
        draw_parts(sheet, parts, texts);
    if (parts < sheet->style_count) {
        const char *each = text_of("for [s=%zu:%zu] data index s-1", parts + 1, sheet->style_count);
        plot_sheet_draw(sheet, "%s using 2:(y(s)):3:4 with xerrorbars ls s", each);
        plot_sheet_draw(sheet, "%s using (across($4, $7)):(y(s)):%s with labels left", each, texts);
    }
    plot_rows_draw_bounds(sheet);
}

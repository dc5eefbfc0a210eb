#include "report/render/plot_data.h"

#include "util/text.h"

/* A longer cell leaves its own line ragged, and not the others wide. */
enum { WIDEST_COLUMN = 40 };

void plot_data_add_number(struct strings *cells, double value)
{
    strings_add_printf(cells, fabs(value) >= 1e5 && fabs(value) < 1e15 ? "%.0f" : "%.6g",
                       value + 0.0);
}

void plot_data_add_bound(struct strings *cells, enum bound bound)
{
    static const char *const words[] = {"-", "upper", "lower", "rough"};
    strings_add(cells, words[bound]);
}

static void put_line(FILE *out, const char *start, char *const *cells, const size_t *widths,
                     size_t count)
{
    fputs(start, out);
    for (size_t i = 0; i + 1 < count; i++)
        fprintf(out, "%s%*s", cells[i], 2 + MAX((int)widths[i] - (int)text_width(cells[i]), 0), "");
    fprintf(out, "%s\n", cells[count - 1]);
}

void plot_data_put_block(struct plot_sheet *sheet, const char *title, const char *columns,
                         const struct strings *cells)
{
    g_auto(auto_strings) names = {0};
    strings_split(&names, columns, " ");
    g_autofree size_t *widths = g_new(size_t, names.count);
    for (size_t i = 0; i < names.count; i++) {
        widths[i] = strlen(names.items[i]);
        for (size_t cell = i; cell < cells->count; cell += names.count)
            widths[i] = MAX(widths[i], MIN(text_width(cells->items[cell]), WIDEST_COLUMN));
    }
    fprintf(sheet->data, "%s\n# index %zu: %s\n", sheet->blocks ? "\n" : "", sheet->blocks, title);
    sheet->blocks++;
    put_line(sheet->data, "# ", names.items, widths, names.count);
    for (size_t cell = 0; cell < cells->count; cell += names.count)
        put_line(sheet->data, "  ", cells->items + cell, widths, names.count);
}

/* gnuplot unescapes a string once more if an expression gives it, so a variable names the column.
 */
static const char *text_column(struct plot_sheet *sheet, const char *variable, int column,
                               int png_column, bool differs)
{
    if (!differs)
        return text_of("%d", column);
    fprintf(sheet->script, "%s = %d\n", variable, column);
    g_string_append_printf(sheet->for_png, "%s = %d\n", variable, png_column);
    return variable;
}

static const char *comment_of(const char *name)
{
    return plot_text_quoted(plot_text_of(name, PLOT_TYPE, PLOT_WIDTH).svg);
}

static double or_else(double value, double fallback)
{
    return isfinite(value) ? value : fallback;
}

static void add_usual_cells(struct strings *cells, const struct plot_sheet *sheet,
                            const struct plot_point *point)
{
    const struct estimate value = point->value;
    plot_data_add_number(cells, point->position);
    plot_data_add_number(cells, value.value);
    plot_data_add_number(cells, or_else(value.lo, value.value));
    plot_data_add_number(cells, or_else(value.hi, value.value));
    plot_data_add_bound(cells, point->bound);
    strings_add(cells, plot_text_quoted(plot_sheet_label(sheet, point)->text.svg ?: ""));
}

const char *plot_data_put_series(struct plot_sheet *sheet, const char *first, const char *more,
                                 plot_data_filler *fill)
{
    const struct plot *plot = sheet->plot;
    bool differs = false;
    for (size_t i = 0; i < plot->point_count; i++)
        differs |= sheet->labels[i].text.png != sheet->labels[i].text.svg;
    const char *columns =
        text_of("%s value low high bound text %s %s", first, more, differs ? "text-in-png" : "");
    for (size_t i = 0; i < sheet->style_count; i++) {
        g_auto(auto_strings) cells = {0};
        EACH_POINT (point, plot) {
            if (point->series != sheet->styles[i].series)
                continue;
            add_usual_cells(&cells, sheet, point);
            if (fill)
                fill(&cells, sheet, point);
            if (differs)
                strings_add(&cells,
                            plot_text_quoted(plot_sheet_label(sheet, point)->text.png ?: ""));
            if (plot->categories.count)
                strings_add_printf(&cells, "# %s",
                                   comment_of(plot->categories.items[(size_t)point->position]));
        }
        plot_data_put_block(sheet, comment_of(plot->series[sheet->styles[i].series].name),
                            text_of("%s %s", columns, plot->categories.count ? "comment" : ""),
                            &cells);
    }
    g_auto(auto_strings) names = {0};
    strings_split(&names, columns, " ");
    return text_column(sheet, "texts", PLOT_TEXT, (int)names.count, differs);
}

const char *plot_data_put_names(struct plot_sheet *sheet, const struct plot_name *names,
                                size_t count)
{
    bool differs = false;
    for (size_t i = 0; i < count; i++)
        differs |= names[i].text.png != names[i].text.svg;
    g_auto(auto_strings) cells = {0};
    for (size_t i = 0; i < count; i++) {
        plot_data_add_number(&cells, names[i].row);
        strings_add(&cells, plot_text_quoted(names[i].text.svg));
        if (differs)
            strings_add(&cells, plot_text_quoted(names[i].text.png));
    }
    plot_data_put_block(sheet, "the names of the rows",
                        differs ? "row name name-in-png" : "row name", &cells);
    return text_column(sheet, "names", 2, 3, differs);
}

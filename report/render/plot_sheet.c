#include "report/render/plot_sheet.h"

#include "util/text.h"

void plot_sheet_set(struct plot_sheet *sheet, const char *setting, struct plot_text text,
                    const char *options)
{
    fprintf(sheet->script, "set %s %s%s%s\n", setting, plot_text_quoted(text.svg),
            *options ? " " : "", options);
    if (text.png != text.svg)
        g_string_append_printf(sheet->for_png, "set %s %s\n", setting, plot_text_quoted(text.png));
}

void plot_sheet_write(struct plot_sheet *sheet, struct plot_text text, const char *format, ...)
{
    g_autofree char *options = TEXT_OF_ARGUMENTS(format);
    plot_sheet_set(sheet, text_of("label %d", ++sheet->texts), text, options);
}

void plot_sheet_draw(struct plot_sheet *sheet, const char *format, ...)
{
    g_autofree char *clause = TEXT_OF_ARGUMENTS(format);
    g_string_append_printf(sheet->command, "%s%s", sheet->command->len ? ", \\\n     " : "plot ",
                           clause);
}

const char *plot_sheet_each(size_t count)
{
    return text_of("for [s=1:%zu] data index s-1", count);
}

void plot_sheet_draw_bounds(struct plot_sheet *sheet, int column, char axis, const char *x,
                            const char *y)
{
    const char *length = axis == 'x' ? text_of("across(%s, reach(%d, way)) - %s", x, column, x)
                                     : text_of("upward(%s, reach(%d, way)) - %s", y, column, y);
    plot_sheet_draw(sheet,
                    "for [way=-1:1:2] %s \\\n         using (%s):(%s):(%s):(%s) \\\n         "
                    "with vectors head size screen 0.007, 25 fixed ls s dt 1%s",
                    plot_sheet_each(sheet->style_count), x, y, axis == 'x' ? length : "0",
                    axis == 'x' ? "0" : length, sheet->styles->is_bar ? " lc rgb 'black'" : "");
}

const char *plot_sheet_value(const struct plot_sheet *sheet, const struct plot_point *point,
                             bool shown, bool brief)
{
    return text_of("%s%s", shown ? plot_figure(sheet->plot, point, brief) : "",
                   !point->in_kernel ? ""
                   : shown && !brief ? " *"
                                     : "*");
}

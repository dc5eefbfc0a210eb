#include "report/render/gnuplot.h"

#include <errno.h>
#include <unistd.h>

#include "report/render/plot_script.h"
#include "report/render/plot_svg.h"
#include "report/render/seal.h"
#include "util/fail.h"
#include "util/file.h"
#include "util/process.h"
#include "util/text.h"

static bool run_scripts(struct strings *argv, const char *folder)
{
    g_autofree char *log_path = g_build_filename(folder, GNUPLOT_MESSAGES, NULL);
    FILE *log = file_create(log_path);
    if (!log)
        return false;
    int status;
    const bool ran =
        process_run(strings_vector(argv), folder, fileno(log), fileno(log), 0, &status);
    if (!ran && errno == ENOENT)
        fail_set(false,
                 "plots need gnuplot, which is not installed (Debian and Ubuntu: gnuplot-nox)");
    fclose(log);
    if (!ran || status == 0)
        return ran;
    g_autofree char *messages = file_read_setting("%s", log_path);
    return fail("gnuplot failed: %s", *messages ? text_last_line(messages) : "it gave no reason");
}

static bool write_script(const struct plot *plot, const char *folder, bool is_narrow)
{
    const char *stem = plot_script_stem(plot, is_narrow);
    const char *script_path = text_of("%s/%s.gp", folder, stem),
               *data_path = text_of("%s/%s.dat", folder, stem);
    FILE *script = file_create(script_path);
    FILE *data = script ? file_create(data_path) : NULL;
    if (data)
        plot_script(script, data, plot, is_narrow);
    const bool closed = data && file_close(data, data_path);
    return script && file_close(script, script_path) && closed;
}

static bool finish(const struct plot *plot, const char *folder)
{
    const char *stem = text_of("%s/%s", folder, plot_script_stem(plot, false));
    const char *script = text_of("%s.gp", stem), *svg = text_of("%s.svg", stem);
    return seal_note_drawn(script, svg) && seal_note_drawn(script, text_of("%s.png", stem)) &&
           plot_svg_describe(svg, plot);
}

/* The SVG terminal keeps the last colour that it drew. This leaves it as a new gnuplot has it. */
static const char as_new[] = "reset; set terminal svg; set output '/dev/null'; clear; unset output";

static bool add_script(struct strings *argv, const struct plot *plot, const char *folder,
                       bool is_narrow)
{
    strings_add_printf(argv, "%s.gp", plot_script_stem(plot, is_narrow));
    strings_add(argv, "-e");
    strings_add(argv, as_new);
    return write_script(plot, folder, is_narrow);
}

/* One gnuplot runs all scripts, since it takes long to start. */
bool gnuplot_draw(const struct document *doc, const char *folder)
{
    g_autoptr(GPtrArray) plots = g_ptr_array_new();
    g_auto(auto_strings) argv = {0};
    /* -d skips the user's start-up files, which would change the plots. */
    strings_split(&argv, "gnuplot -d", " ");
    for (const struct block *block = doc->blocks; block != doc->blocks + doc->block_count;
         block++) {
        struct plot *plot = block->plot;
        if (!plot || !plot->point_count)
            continue;
        if (!add_script(&argv, plot, folder, false) ||
            (!plot->is_files_only && !add_script(&argv, plot, folder, true)))
            return false;
        g_ptr_array_add(plots, plot);
    }
    bool drawn = !plots->len || run_scripts(&argv, folder);
    for (size_t i = 0; drawn && i < plots->len; i++)
        drawn = finish(plots->pdata[i], folder);
    return drawn;
}

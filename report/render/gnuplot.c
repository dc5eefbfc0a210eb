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

static const char *path_of(const char *folder, const struct plot *plot, const char *suffix)
{
    return text_of("%s/plot-%s.%s", folder, plot->name, suffix);
}

static bool write_script(const struct plot *plot, const char *folder)
{
    const char *script_path = path_of(folder, plot, "gp"),
               *data_path = path_of(folder, plot, "dat");
    FILE *script = file_create(script_path);
    FILE *data = script ? file_create(data_path) : NULL;
    if (data)
        plot_script(script, data, plot);
    const bool closed = data && file_close(data, data_path);
    return script && file_close(script, script_path) && closed;
}

static bool finish(const struct plot *plot, const char *folder)
{
    const char *script = path_of(folder, plot, "gp"), *svg = path_of(folder, plot, "svg");
    return seal_note_drawn(script, svg) && seal_note_drawn(script, path_of(folder, plot, "png")) &&
           plot_svg_describe(svg, plot);
}

/* The SVG terminal keeps the last colour that it drew. This leaves it as a new gnuplot has it. */
static const char as_new[] = "reset; set terminal svg; set output '/dev/null'; clear; unset output";

/* One gnuplot runs all scripts, since it takes long to start. */
bool gnuplot_draw(const struct document *doc, const char *folder)
{
    g_autoptr(GPtrArray) plots = g_ptr_array_new();
    g_auto(auto_strings) argv = {0};
    /* -d skips the user's start-up files, which would change the plots. */
    strings_split(&argv, "gnuplot -d", " ");
    for (const struct block *block = doc->blocks; block != doc->blocks + doc->block_count;
         block++) {
        if (!block->plot || !document_block_has_content(block))
            continue;
        if (!write_script(block->plot, folder))
            return false;
        if (plots->len) {
            strings_add(&argv, "-e");
            strings_add(&argv, as_new);
        }
        g_ptr_array_add(plots, block->plot);
        strings_add_printf(&argv, "plot-%s.gp", block->plot->name);
    }
    bool drawn = !plots->len || run_scripts(&argv, folder);
    for (size_t i = 0; drawn && i < plots->len; i++)
        drawn = finish(plots->pdata[i], folder);
    return drawn;
}

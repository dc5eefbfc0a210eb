#include "report/render/gnuplot.h"

#include <errno.h>
#include <unistd.h>

#include "report/render/plot_script.h"
#include "util/fail.h"
#include "util/file.h"
#include "util/process.h"
#include "util/text.h"

static bool run_script(const char *folder)
{
    /* -d skips the user's start-up files, which would change the plots. */
    static const char *const argv[] = {"gnuplot", "-d", GNUPLOT_SCRIPT, NULL};

    g_autofree char *log_path = g_build_filename(folder, GNUPLOT_MESSAGES, NULL);
    FILE *log = file_create(log_path);
    if (!log)
        return false;
    int status;
    const bool ran = process_run(argv, folder, fileno(log), fileno(log), 0, &status);
    if (!ran && errno == ENOENT)
        fail_set(false,
                 "plots need gnuplot, which is not installed (Debian and Ubuntu: gnuplot-nox)");
    fclose(log);
    if (!ran || status == 0)
        return ran;
    g_autofree char *messages = file_read_setting("%s", log_path);
    return fail("gnuplot failed: %s", *messages ? text_last_line(messages) : "it gave no reason");
}

bool gnuplot_draw(const struct document *doc, const char *folder)
{
    g_autofree char *path = g_build_filename(folder, GNUPLOT_SCRIPT, NULL);
    FILE *script = file_create(path);
    if (!script)
        return false;
    size_t plots = 0;
    for (size_t i = 0; i < doc->block_count; i++) {
        if (doc->blocks[i].plot && document_block_has_content(&doc->blocks[i])) {
            plot_script(script, doc->blocks[i].plot);
            plots++;
        }
    }
    return file_close(script, path) && (!plots || run_script(folder));
}

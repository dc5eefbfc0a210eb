#include "report/render/gnuplot.h"

#include <errno.h>
#include <unistd.h>

#include "util/fail.h"
#include "util/file.h"
#include "util/process.h"
#include "util/text.h"

/* Hidden, so that they are not taken for part of the report. */
#define SCRIPT ".script"
#define MESSAGES ".messages"

bool gnuplot_run(const char *script, const char *folder)
{
    /* -d skips the user's start-up files, which would change the plots. */
    static const char *const argv[] = {"gnuplot", "-d", SCRIPT, NULL};
    g_autofree char *script_path = g_build_filename(folder, SCRIPT, NULL);
    g_autofree char *log_path = g_build_filename(folder, MESSAGES, NULL);
    FILE *log = file_write(script_path, script, strlen(script)) ? file_create(log_path) : NULL;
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

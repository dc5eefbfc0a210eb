/*
 * lmbench's lat_syscall, which calls libc and prints one line a run:
 *   Simple syscall: 0.2365 microseconds
 */
#include "results/import/importer.h"

#include "util/fail.h"

/* Its fstat is of a regular file and ours of a device, so only the first two are cases of ours. */
static const struct {
    const char *words, *name;
} calls[] = {
    {"Simple syscall", "getppid"},     {"Simple read", "read-zero"},
    {"Simple write", "lmbench-write"}, {"Simple stat", "lmbench-stat"},
    {"Simple fstat", "lmbench-fstat"}, {"Simple open/close", "lmbench-open-close"},
};

static bool scan_start(const char **text, char name[SCAN_NAME_SIZE])
{
    for (size_t i = 0; i < G_N_ELEMENTS(calls); i++) {
        const char *at = *text;
        if (scan_words(&at, calls[i].words) &&
            scan_any(&at, (const char *const[]){":", "|", NULL})) {
            g_strlcpy(name, calls[i].name, SCAN_NAME_SIZE);
            *text = at;
            return true;
        }
    }
    return false;
}

static bool scan_same_start(const char **text, const struct scanned_row *scanned)
{
    char name[SCAN_NAME_SIZE];
    const char *at = *text;
    if (!scan_start(&at, name) || !g_str_equal(name, scanned->name))
        return false;
    *text = at;
    return true;
}

static const struct figure_format time_format = {
    NUMBER_FRACTION, {"microseconds", "usecs", "usec", "us"}, scan_same_start};

static bool runs_in_parallel(const char *command)
{
    const char *option = command ? strstr(command, " -P") : NULL;
    return option && g_ascii_strtoull(option + strlen(" -P"), NULL, 10) != 1;
}

static enum line_kind read_line(const char *text, struct scanned_row *scanned,
                                struct importer_state *state)
{
    if (!scan_start(&text, scanned->name)) {
        const char *colon = strrchr(text, ':');
        if (!state->memory || !colon || strstr(text, "Simple ") ||
            !g_str_has_suffix(text, " microseconds") || !scan_is_figure(colon + 1, &time_format))
            return LINE_FOREIGN;
        fail_set(false, "of lmbench, only the lines of lat_syscall can be imported");
        return LINE_SKIPPED;
    }
    if (!*text)
        return LINE_FOREIGN;
    state->memory = scanned->tool;
    if (runs_in_parallel(state->command)) {
        fail_set(
            false,
            "with -P its processes may share a CPU: delete the command line if each had its own");
        return LINE_SKIPPED;
    }
    scanned->path = "libc";
    scanned->stands_alone = true;
    const enum line_kind kind = scan_figures(text, &time_format, scanned);
    for (size_t i = 0; i < scanned->column_count; i++)
        scanned->figures[i] *= 1e3;
    return kind;
}

const struct importer lmbench_importer = {
    "lmbench", "lat_syscall", "Simple syscall: 0.2365 microseconds", {"Simple syscall"}, read_line};

/*
 * lmbench's lat_syscall, which calls libc and prints one line a run:
 *   Simple syscall: 0.2365 microseconds
 * Its other benchmarks and its summary's tables are known only to be reported.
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

/* What the importer remembers: where in lmbench's output the last line was. */
static const char in_lines[] = "lines", in_titles[] = "titles", in_table[] = "table";

/* "Pipe bandwidth: 1200.5 MB/sec". Other words are taken for lmbench's only among its lines. */
static bool is_other_benchmark(const char *text, const char *memory)
{
    static const struct figure_format format = {
        NUMBER_FRACTION, {"microseconds", "nanoseconds", "MB/sec", "KB/sec"}, NULL};
    const char *colon = strrchr(text, ':');
    return colon && scan_is_figure(colon + 1, &format) && !strstr(text, "Simple ") &&
           (memory || strstr(text, " bandwidth") || strstr(text, " latency"));
}

/* The titles take two or three lines, down to a rule. */
static enum line_kind read_table(const char *text, struct importer_state *state)
{
    const char *at = text;
    const size_t numbers = scan_last_numbers(text, &(bool){false});
    const bool is_row = numbers > 1 || (numbers && strstr(text, "  "));
    if (is_row && (state->memory == in_titles || state->memory == in_table)) {
        state->memory = in_table;
        fail_set(false, "a row of lmbench's summary: under a heading for the row, write its \"null "
                        "call\" as in \"Simple syscall: 0.21 microseconds\"");
        return LINE_SKIPPED;
    }
    if (scan_words(&at, "Host") && scan_words(&at, "OS") && strstr(text, "  ")) {
        state->memory = in_titles;
        return LINE_IGNORED;
    }
    if (state->memory != in_titles)
        return LINE_FOREIGN;
    const bool is_title = !strpbrk(text, ":.") && strchr(text, ' ');
    if (!is_title || strstr(text, "---"))
        state->memory = in_table;
    return is_title ? LINE_IGNORED : LINE_FOREIGN;
}

static enum line_kind read_other(const char *text, struct importer_state *state)
{
    if (!is_other_benchmark(text, state->memory) && !g_str_has_prefix(text, "\"size="))
        return read_table(text, state);
    fail_set(false, "of lmbench, only the lines of lat_syscall can be imported, such as \"Simple "
                    "syscall: 0.2365 microseconds\": delete the others");
    return LINE_SKIPPED;
}

static enum line_kind read_line(const char *text, struct scanned_row *scanned,
                                struct importer_state *state)
{
    if (!scan_start(&text, scanned->name))
        return read_other(text, state);
    if (!*text)
        return LINE_FOREIGN;
    state->memory = in_lines;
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

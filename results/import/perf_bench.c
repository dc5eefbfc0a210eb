/*
 * perf bench syscall, which calls libc. The call is named some lines above its figure:
 *   # Executed 10000000 getppid() calls
 *         0.079223 usecs/op
 *         12622549 ops/sec
 */
#include "results/import/importer.h"

#include "util/fail.h"
#include "util/text.h"

/* The state is the call whose figure is due, or NULL, or this. */
static const char ANOTHER_SUITE[] = "?";

static const struct figure_format time_format = {NUMBER_FRACTION, {"usecs/op"}, NULL};
static const struct figure_format rate_format = {NUMBER_COUNT, {"ops/sec"}, NULL};

static enum line_kind remember(const char **state, const char *call)
{
    *state =
        call == ANOTHER_SUITE ? call : text_intern(g_str_equal(call, "basic") ? "getppid" : call);
    return LINE_IGNORED;
}

static enum line_kind read_figures(const char *text, bool is_rate, struct scanned_row *scanned,
                                   const char **state)
{
    if (is_rate && (!*state || *state == ANOTHER_SUITE))
        return LINE_IGNORED;
    if (*state == ANOTHER_SUITE) {
        fail_set(false, "it is from a perf benchmark other than syscall");
        return LINE_SKIPPED;
    }
    if (!*state) {
        fail_set(false, "every perf benchmark prints usecs/op: put the \"# Executed ... calls\" "
                        "line that names the call above it");
        return LINE_AMBIGUOUS;
    }
    g_strlcpy(scanned->name, *state, SCAN_NAME_SIZE);
    scanned->path = "libc";
    *state = NULL;
    const enum line_kind kind = scan_figures(text, is_rate ? &rate_format : &time_format, scanned);
    for (size_t i = 0; i < scanned->column_count; i++)
        scanned->figures[i] = is_rate ? 1e9 / scanned->figures[i] : scanned->figures[i] * 1e3;
    return kind;
}

static enum line_kind read_line(const char *text, struct scanned_row *scanned, const char **state)
{
    char call[SCAN_NAME_SIZE];
    const char *at = text;
    if (scan_words(&at, "Running") && strchr(at, '/') && strstr(at, " benchmark")) {
        scan_words(&at, "'");
        if (scan_name(&at, call) && scan_words(&at, "/"))
            return remember(
                state, g_str_equal(call, "syscall") && scan_name(&at, call) ? call : ANOTHER_SUITE);
    }
    at = text;
    if (scan_words(&at, "Executed") && scan_count(&at, &(double){0}) && scan_name(&at, call)) {
        if (scan_words(&at, "( ) calls"))
            return remember(state, call);
        if (scan_words(&at, "operations"))
            return remember(state, ANOTHER_SUITE);
    }
    at = text;
    if (scan_words(&at, "Total time :"))
        return LINE_IGNORED;
    const bool is_rate = scan_is_figure(text, &rate_format);
    if (is_rate || scan_is_figure(text, &time_format))
        return read_figures(text, is_rate, scanned, state);
    return LINE_FOREIGN;
}

const struct importer perf_bench_importer = {
    "perf bench syscall", "perf bench", {"usecs/op"}, read_line};

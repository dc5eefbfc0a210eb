/*
 * perf bench syscall, which calls libc. The call is named some lines above its figure:
 *   # Executed 10000000 getppid() calls
 *         0.079223 usecs/op
 *         12622549 ops/sec
 */
#include <stdio.h>

#include "results/import/importer.h"
#include "util/fail.h"

/* The memory is the call whose figure is due, or empty, or one of these. */
static const char ANOTHER_SUITE[] = "?", FIGURE_TAKEN[] = ".";

static const struct figure_format time_format = {NUMBER_FRACTION, {"usecs/op"}, NULL};
static const struct figure_format rate_format = {NUMBER_COUNT, {"ops/sec"}, NULL};

static enum line_kind remember(char memory[NAME_SIZE], const char *call)
{
    snprintf(memory, NAME_SIZE, "%s", g_str_equal(call, "basic") ? "getppid" : call);
    return LINE_CHATTER;
}

static enum line_kind read_figures(const char *text, bool is_rate, struct reading *reading,
                                   char memory[NAME_SIZE])
{
    if (is_rate &&
        (!*memory || g_str_equal(memory, FIGURE_TAKEN) || g_str_equal(memory, ANOTHER_SUITE)))
        return LINE_CHATTER;
    if (g_str_equal(memory, ANOTHER_SUITE)) {
        fail_set(false, "it is from a perf benchmark other than syscall");
        return LINE_SKIPPED;
    }
    if (!*memory || g_str_equal(memory, FIGURE_TAKEN)) {
        fail_set(false, "every perf benchmark prints usecs/op: put the \"# Executed ... calls\" "
                        "line that names the call above it");
        return LINE_AMBIGUOUS;
    }
    snprintf(reading->name, NAME_SIZE, "%s", memory);
    reading->path = "libc";
    remember(memory, FIGURE_TAKEN);
    const enum line_kind kind = scan_figures(text, is_rate ? &rate_format : &time_format, reading);
    for (size_t i = 0; i < reading->column_count; i++)
        reading->figures[i] = is_rate ? 1e9 / reading->figures[i] : reading->figures[i] * 1e3;
    return kind;
}

static enum line_kind read_line(const char *text, struct reading *reading, char memory[NAME_SIZE])
{
    char call[NAME_SIZE];
    const char *at = text;
    if (scan_words(&at, "Running") && strchr(at, '/') && strstr(at, " benchmark")) {
        scan_words(&at, "'");
        if (scan_name(&at, call) && scan_words(&at, "/"))
            return remember(memory, g_str_equal(call, "syscall") && scan_name(&at, call)
                                        ? call
                                        : ANOTHER_SUITE);
    }
    at = text;
    if (scan_words(&at, "Executed") && scan_count(&at, &(double){0}) && scan_name(&at, call)) {
        if (scan_words(&at, "( ) calls"))
            return remember(memory, call);
        if (scan_words(&at, "operations"))
            return remember(memory, ANOTHER_SUITE);
    }
    at = text;
    if (scan_words(&at, "Total time :"))
        return LINE_CHATTER;
    const bool is_rate = starts_with_figure(text, &rate_format);
    if (is_rate || starts_with_figure(text, &time_format))
        return read_figures(text, is_rate, reading, memory);
    return LINE_FOREIGN;
}

const struct importer perf_bench_importer = {"perf bench syscall", {"usecs/op"}, read_line};

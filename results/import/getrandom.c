#include "results/import/getrandom.h"

#include <glib.h>

static const struct figure_format seconds_format = {NUMBER_FRACTION, {"seconds"}, NULL};

static bool is_mode(const char *text)
{
    if (!scan_words(&text, "bench-single") && !scan_words(&text, "bench-multi"))
        return false;
    scan_words(&text, ":");
    return !*text;
}

enum line_kind getrandom_read(const char *text, struct scanned_row *scanned,
                              char state[SCAN_NAME_SIZE])
{
    (void)state;
    if (is_mode(text))
        return LINE_IGNORED;
    double calls, threads = 1;
    if (!scan_path(&text, &scanned->path) || !scan_words(&text, ":") ||
        !scan_count(&text, &calls) || (scan_words(&text, "x") && !scan_count(&text, &threads)) ||
        !scan_words(&text, "times in") || threads < 1 || threads > UINT32_MAX)
        return LINE_FOREIGN;
    g_strlcpy(scanned->name, "getrandom-4", SCAN_NAME_SIZE);
    scanned->threads = (uint32_t)threads;
    /* The threads share an unknown number of CPUs, so their time says nothing of one call's. */
    scanned->is_throughput = threads > 1;
    const enum line_kind kind = scan_figures(text, &seconds_format, scanned);
    for (size_t i = 0; i < scanned->column_count; i++) {
        const double seconds = scanned->figures[i];
        scanned->figures[i] = threads > 1 ? calls * threads / seconds : seconds * 1e9 / calls;
    }
    return kind;
}

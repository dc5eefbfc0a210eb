/*
 * The kernel's selftest vdso_test_getrandom, which asks for four bytes a call:
 *   vdso: 25000000 times in 0.527882568 seconds
 *   vdso: 25000000 x 256 times in 29.405172862 seconds
 */
#include "results/import/importer.h"

#include "util/text.h"

static const struct figure_format seconds_format = {NUMBER_FRACTION, {"seconds"}, NULL};

static enum line_kind read_line(const char *text, struct scanned_row *scanned,
                                G_GNUC_UNUSED struct importer_state *state)
{
    if (scan_words(&text, "bench-single") || scan_words(&text, "bench-multi")) {
        scan_words(&text, ":");
        return *text ? LINE_FOREIGN : LINE_IGNORED;
    }
    double calls, threads = 1;
    if (!scan_path(&text, &scanned->path) || !scan_words(&text, ":") ||
        !scan_count(&text, &calls) || (scan_words(&text, "x") && !scan_count(&text, &threads)) ||
        !scan_words(&text, "times in") || threads < 1 || threads > UINT32_MAX)
        return LINE_FOREIGN;
    g_strlcpy(scanned->name, "getrandom-4", SCAN_NAME_SIZE);
    scanned->axes[AXIS_THREADS] = text_of("%.0f", threads);
    /* The threads share an unknown number of CPUs, so their time says nothing of one call's. */
    scanned->is_throughput = threads > 1;
    const enum line_kind kind = scan_figures(text, &seconds_format, scanned);
    for (size_t i = 0; i < scanned->column_count; i++) {
        const double seconds = scanned->figures[i];
        scanned->figures[i] = threads > 1 ? calls * threads / seconds : seconds * 1e9 / calls;
    }
    return kind;
}

const struct importer getrandom_importer = {"vdso_test_getrandom",
                                            "vdso_test_getrandom",
                                            "vdso: 25000000 times in 0.5 seconds",
                                            {"000 times in "},
                                            read_line};

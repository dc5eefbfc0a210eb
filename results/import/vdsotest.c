/*
 * vdsotest, in its present and its older format:
 *   clock-gettime-tai:    vdso: 23 nsec/call
 *   getcpu vdso calls per second:   4972290 (1.01x speedup)
 */
#include <ctype.h>

#include "results/import/importer.h"
#include "util/fail.h"

/* A colon, or the bar of a Markdown table. */
static bool scan_divider(const char **text)
{
    const bool colon = scan_words(text, ":");
    return scan_words(text, "|") || colon;
}

static bool scan_time_start(const char **text, struct reading *reading)
{
    return scan_name(text, reading->name) && scan_divider(text) &&
           scan_path(text, &reading->path) && scan_divider(text);
}

static bool scan_rate_start(const char **text, struct reading *reading)
{
    reading->path = "syscall";
    return scan_name(text, reading->name) &&
           (scan_words(text, "system") || scan_path(text, &reading->path)) &&
           scan_words(text, "calls per second") && scan_divider(text);
}

static bool scan_same_start(const char **text, const struct reading *reading)
{
    struct reading other;
    const char *at = *text;
    if (!(reading->times_a_stub ? scan_rate_start : scan_time_start)(&at, &other) ||
        !g_str_equal(other.name, reading->name) || !g_str_equal(other.path, reading->path))
        return false;
    *text = at;
    return true;
}

static const struct figure_format time_format = {
    NUMBER_WHOLE_TIME, {"nsec/call", "ns/call", "nsec", "ns"}, scan_same_start};
static const struct figure_format rate_format = {NUMBER_COUNT, {NULL}, scan_same_start};

static enum line_kind read_rates(const char *text, struct reading *reading)
{
    reading->times_a_stub = true;
    const enum line_kind kind = scan_figures(text, &rate_format, reading);
    for (size_t i = 0; i < reading->column_count; i++)
        reading->figures[i] = 1e9 / reading->figures[i];
    return kind;
}

/* A patch's subject can start as a line of figures does: "arm64: vdso: 32-bit compat". */
static bool is_prose(const char *rest)
{
    if (scan_words(&rest, "not tested") || scan_words(&rest, "n/a"))
        return false;
    rest += strspn(rest, " \t");
    const bool has_unit = strcasestr(rest, "sec") || strstr(rest, "ns") || strchr(rest, '%');
    for (const char *c = rest; *c; c++)
        if (isalpha((unsigned char)*c))
            return c == rest || !has_unit;
    return false;
}

static enum line_kind read_line(const char *text, struct reading *reading, char memory[NAME_SIZE])
{
    (void)memory;
    const char *at = text;
    if (scan_time_start(&at, reading))
        return is_prose(at) ? LINE_FOREIGN : scan_figures(at, &time_format, reading);
    at = text;
    if (scan_rate_start(&at, reading))
        return read_rates(at, reading);
    at = text;
    if (scan_words(&at, "Note: vDSO version of") && scan_name(&at, reading->name) &&
        scan_words(&at, "not found"))
        return LINE_NO_VDSO;
    at = text;
    if (scan_name(&at, reading->name) && scan_words(&at, ": syscalls ="))
        return LINE_CHATTER; /* --verbose */
    at = text;
    if (scan_count(&at, &(double){0}) && scan_words(&at, "nsec/call") && !*at) {
        fail_set(false,
                 "a figure without its case: if the mailer wrapped the line above, join them");
        return LINE_AMBIGUOUS;
    }
    return LINE_FOREIGN;
}

const struct importer vdsotest_importer = {
    "vdsotest", {"nsec/call", "calls per second"}, read_line};

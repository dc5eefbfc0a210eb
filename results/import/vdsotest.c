/*
 * vdsotest, in its present and its older formats:
 *   clock-gettime-tai:    vdso: 23 nsec/call
 *   getcpu vdso calls per second:   4972290 (1.01x speedup)
 *   getcpu:   vdso calls per second: 4972290 (201 nsec/call)
 */
#include "results/import/importer.h"

#include "util/fail.h"

/* A colon, or the bar of a Markdown table. */
static bool scan_divider(const char **text)
{
    const bool colon = scan_words(text, ":");
    return scan_words(text, "|") || colon;
}

static bool scan_time_start(const char **text, struct scanned_row *scanned)
{
    if (!scan_name(text, scanned->name) || !scan_divider(text) || !scan_path(text, &scanned->path))
        return false;
    /* Beside rates, "getcpu:   vdso not tested" has no second colon. */
    return scan_divider(text) || scan_untested(&(const char *){*text});
}

static bool scan_rate_start(const char **text, struct scanned_row *scanned)
{
    scanned->path = "syscall";
    if (!scan_name(text, scanned->name))
        return false;
    scan_words(text, ":");
    return (scan_words(text, "system") || scan_path(text, &scanned->path)) &&
           scan_words(text, "calls per second") && scan_divider(text);
}

static bool scan_same_start(const char **text, const struct scanned_row *scanned)
{
    struct scanned_row other;
    const char *at = *text;
    if (!(scanned->times_a_stub ? scan_rate_start : scan_time_start)(&at, &other) ||
        !g_str_equal(other.name, scanned->name) || !g_str_equal(other.path, scanned->path))
        return false;
    *text = at;
    return true;
}

static const struct figure_format time_format = {
    NUMBER_WHOLE_TIME, {"nsec/call", "ns/call", "nsec", "ns"}, scan_same_start};
static const struct figure_format rate_format = {NUMBER_COUNT, {NULL}, scan_same_start};

/* A patch's subject can start as a line of figures does: "arm64: vdso: 32-bit compat". */
static bool is_prose(const char *name, const char *rest)
{
    if (scan_untested(&rest))
        return !importer_is_vdso_case(name) && g_ascii_isalpha(rest[*rest == ' ']) &&
               !scan_untested(&rest);
    rest += strspn(rest, " \t");
    const bool has_unit = strcasestr(rest, "sec") || strstr(rest, "ns") || strchr(rest, '%');
    for (const char *c = rest; *c; c++)
        if (g_ascii_isalpha(*c))
            return c == rest || !has_unit;
    return false;
}

/* Of its verify and abi tests: "passing NULL to clock_getres (VDSO): OK". */
static bool is_outcome(const char *text)
{
    const char *at = strstr(text, "): ");
    return at && scan_words(&at, "):") &&
           scan_any(&at, (const char *const[]){"OK", "FAIL", "SKIP", NULL}) && !*at;
}

static enum line_kind read_line(const char *text, struct scanned_row *scanned,
                                G_GNUC_UNUSED struct importer_state *state)
{
    const char *at = text;
    if (scan_time_start(&at, scanned))
        return is_prose(scanned->name, at) ? LINE_FOREIGN : scan_figures(at, &time_format, scanned);
    at = text;
    if (scan_rate_start(&at, scanned)) {
        scanned->times_a_stub = true;
        const enum line_kind kind = scan_figures(at, &rate_format, scanned);
        for (size_t i = 0; i < scanned->column_count; i++)
            scanned->figures[i] = 1e9 / scanned->figures[i];
        return kind;
    }
    at = text;
    if (scan_words(&at, "Note: vDSO version of") && scan_name(&at, scanned->name) &&
        scan_words(&at, "not found"))
        return LINE_NO_VDSO;
    at = text;
    if (scan_name(&at, scanned->name) && scan_words(&at, ": syscalls ="))
        return LINE_IGNORED; /* --verbose */
    if (is_outcome(text))
        return LINE_IGNORED;
    at = text;
    if (scan_count(&at, &(double){0}) && scan_words(&at, "nsec/call") && !*at) {
        fail_set(false,
                 "a figure without its case: if the mailer wrapped the line above, join them");
        return LINE_AMBIGUOUS;
    }
    return LINE_FOREIGN;
}

const struct importer vdsotest_importer = {"vdsotest",
                                           "vdsotest",
                                           "getcpu: vdso: 23 nsec/call",
                                           {"nsec/call", "calls per second"},
                                           read_line};

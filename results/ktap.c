#include "results/ktap.h"

#include <glib.h>
#include <inttypes.h>
#include <stdbool.h>

enum { LONGEST_FAILURE = 300 };

/* Not g_str_has_prefix(), which measures all the text that follows the line. */
static bool starts_with(const char *line, const char *prefix)
{
    return strncmp(line, prefix, strlen(prefix)) == 0;
}

enum ktap_line ktap_count(struct ktap_tally *tally, const char *line)
{
    const char *unindented = line + strspn(line, " \t");
    const bool failed = starts_with(unindented, "not ok");
    tally->lines++;
    tally->failures += failed;
    tally->reported += starts_with(line, "ok ") || starts_with(line, "not ok");
    if (starts_with(line, "1.."))
        tally->planned = strtoull(line + strlen("1.."), NULL, 10);
    if (starts_with(unindented, KTAP_BAIL_OUT))
        return KTAP_LINE_BAIL_OUT;
    return failed ? KTAP_LINE_FAILURE : KTAP_LINE_OTHER;
}

char *ktap_failure(const char *text)
{
    struct ktap_tally tally = {0};
    for (const char *line = text; *line; line += strcspn(line, "\n"), line += *line == '\n') {
        if (ktap_count(&tally, line) != KTAP_LINE_OTHER) {
            line += strspn(line, " \t");
            return g_strndup(line, MIN(strcspn(line, "\r\n"), LONGEST_FAILURE));
        }
    }
    if (!tally.planned)
        return g_strdup("verify.ktap plans no checks");
    if (tally.reported >= tally.planned)
        return NULL;
    return g_strdup_printf("verify.ktap ends after %" PRIu64 " of %" PRIu64 " checks",
                           tally.reported, tally.planned);
}

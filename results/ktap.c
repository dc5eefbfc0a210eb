#include "results/ktap.h"

#include <inttypes.h>

#include "util/text.h"

enum { LONGEST_FAILURE = 300 };

enum ktap_line ktap_count(struct ktap_tally *tally, const char *line)
{
    const char *unindented = line + strspn(line, " \t");
    const bool failed = text_starts_with(unindented, "not ok");
    tally->lines++;
    tally->failures += failed;
    tally->reported += text_starts_with(line, "ok ") || text_starts_with(line, "not ok");
    tally->passed += text_starts_with(line, "ok ") &&
                     !memmem(line, strcspn(line, "\n"), " # SKIP", strlen(" # SKIP"));
    if (text_starts_with(line, "1.."))
        tally->planned += strtoull(line + strlen("1.."), NULL, 10);
    if (text_starts_with(unindented, KTAP_BAIL_OUT))
        return KTAP_LINE_BAIL_OUT;
    return failed ? KTAP_LINE_FAILURE : KTAP_LINE_OTHER;
}

char *ktap_failure(const char *text, struct ktap_tally *tally)
{
    *tally = (struct ktap_tally){0};
    for (const char *line = text; *line; line += strcspn(line, "\n"), line += *line == '\n') {
        if (ktap_count(tally, line) != KTAP_LINE_OTHER) {
            line += strspn(line, " \t");
            return g_strndup(line, MIN(strcspn(line, "\r\n"), LONGEST_FAILURE));
        }
    }
    if (!tally->planned)
        return g_strdup("verify.ktap plans no checks");
    if (tally->reported >= tally->planned)
        return NULL;
    return g_strdup_printf("verify.ktap ends after %" PRIu64 " of %" PRIu64 " checks",
                           tally->reported, tally->planned);
}

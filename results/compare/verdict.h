/* What compare says of a row or a host. */
#ifndef RESULTS_COMPARE_VERDICT_H
#define RESULTS_COMPARE_VERDICT_H

#include "util/fail.h"

/* Gravest first: a host takes the first that applies, and tables list rows in this order. */
enum verdict {
    VERDICT_VERIFY_FAILED, /* of a host only */
    VERDICT_FALLBACK,
    VERDICT_LOST,
    VERDICT_SLOWER,
    VERDICT_NOT_REBOOTED, /* of a host only */
    VERDICT_MISSING,
    VERDICT_INCONCLUSIVE,
    VERDICT_ACCEPTED,
    VERDICT_FASTER,
    VERDICT_NEW,
    VERDICT_SAME,
    VERDICT_SKIPPED,
    VERDICT_COUNT
};

static inline const char *verdict_name(enum verdict verdict)
{
    static const char *const names[VERDICT_COUNT] = {
        "verify-failed", "fallback", "lost",   "slower", "not-rebooted", "missing",
        "inconclusive",  "accepted", "faster", "new",    "same",         "skipped"};
    return names[verdict];
}

static inline enum exit_status verdict_status(enum verdict verdict)
{
    if (verdict < VERDICT_MISSING)
        return EXIT_FINDING;
    return verdict <= VERDICT_INCONCLUSIVE ? EXIT_INCONCLUSIVE : EXIT_FINE;
}

#endif

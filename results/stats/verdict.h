/* What is said of a row or a host. */
#pragma once

#include <stdbool.h>

/* Gravest first: a host takes the first that applies, and tables list rows in this order. */
enum verdict {
    VERDICT_VERIFY_FAILED, /* of a host only */
    VERDICT_FALLBACK,
    VERDICT_LOST,
    VERDICT_SLOWER,
    VERDICT_BACKWARDS,
    VERDICT_COARSER,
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
        "verify-failed", "fallback",     "lost",    "slower",       "backwards",
        "coarser",       "not-rebooted", "missing", "inconclusive", "accepted",
        "faster",        "new",          "same",    "skipped"};
    return names[verdict];
}

static inline bool verdict_passes(enum verdict verdict)
{
    return verdict > VERDICT_INCONCLUSIVE;
}

/* What stands between a pair and a pass, apart from the verdicts of its rows. */
#pragma once

#include <stddef.h>

#include "results/stats/verdict.h"

enum objection_kind {
    /* These keep a pair from passing. */
    OBJECTION_ABSENT,
    OBJECTION_RUN_FAILED,
    OBJECTION_VERIFY,
    OBJECTION_SAME_BOOT,
    OBJECTION_NO_BOOT_HASH,
    OBJECTION_LEFT_FAST_PATH,
    OBJECTION_TRACED,
    OBJECTION_MAY_HAVE_LEFT,
    OBJECTION_MAY_GO_BACK,
    OBJECTION_MAY_HAVE_STOPPED,
    OBJECTION_UNSTEADY,
    OBJECTION_UNLIKE_COUNTS,
    OBJECTION_NOTHING_JUDGED,
    /* Caveats: so do these under --strict. */
    CAVEAT_SAME_RESULT,
    CAVEAT_EMULATED,
    CAVEAT_NOT_IN_BASE,
    CAVEAT_NOT_IN_NEW,
    CAVEAT_NOT_MEASURED,
    CAVEAT_UNTIMED,
    CAVEAT_ENTRY_UNKNOWN,
    CAVEAT_UNCOUNTED,
    CAVEAT_OTHER_CROSSING,
    CAVEAT_FEW_FIGURES,
    CAVEAT_OLD_MEAN,
    CAVEAT_NOISY_RUNS,
    CAVEAT_CLOCK_FELL,
    CAVEAT_STILL_SLOW,
    CAVEAT_STILL_BACKWARDS,
    CAVEAT_UNWATCHED,
    CAVEAT_OLD_KERNEL,
    CAVEAT_SAME_KERNEL,
    CAVEAT_OTHER_MACHINE,
    CAVEAT_OTHER_CPU,
    CAVEAT_OTHER_WORKER,
    CAVEAT_OTHER_CODE,
    CAVEAT_FEWER_BOOTS,
    CAVEAT_UNPAIRED,
    CAVEAT_COPIES,
    CAVEAT_FEWER_CHECKS,
    CAVEAT_UNRECORDED,
    CAVEAT_TAINTED,
    CAVEAT_SWAPPED,
    /* Remarks: these are only said. */
    REMARK_BASE_SLOW,
    REMARK_STILL_STUCK,
    REMARK_SET_BACK,
    REMARK_NO_STEPS,
    REMARK_NO_SKEW,
    REMARK_LOST_WORKERS,
    REMARK_UNPINNED,
    REMARK_STEAL,
    REMARK_UNRESOLVED,
    REMARK_NOT_TIME,
    OBJECTION_KINDS,
    FIRST_CAVEAT = CAVEAT_SAME_RESULT,
    FIRST_REMARK = REMARK_BASE_SLOW,
};

struct compared;

struct objection {
    enum objection_kind kind;
    int side;                   /* that it is about; SIDES for both or neither */
    const char *detail;         /* what the folders say, or "" */
    size_t count;               /* the rows or boots that it is about, if it is about some */
    enum verdict verdict;       /* the best that the pair can get */
    const struct compared *row; /* the first of the clocks that it is about; else NULL */
};

/* For programs. */
const char *objection_code(enum objection_kind kind);
enum verdict objection_verdict(enum objection_kind kind, bool strict);

static inline bool objection_is_caveat(const struct objection *objection)
{
    return objection->kind >= FIRST_CAVEAT && objection->kind < FIRST_REMARK;
}

static inline bool objection_blocks(const struct objection *objection)
{
    return !verdict_passes(objection->verdict);
}

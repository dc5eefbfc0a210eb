#include "results/analysis/objection.h"

static const struct {
    const char *code;
    enum verdict verdict; /* of those that are neither caveat nor remark */
} kinds[OBJECTION_KINDS] = {
    [OBJECTION_ABSENT] = {"absent", VERDICT_MISSING},
    [OBJECTION_RUN_FAILED] = {"run-failed", VERDICT_MISSING},
    [OBJECTION_VERIFY] = {"verify-failed", VERDICT_VERIFY_FAILED},
    [OBJECTION_SAME_BOOT] = {"same-boot", VERDICT_NOT_REBOOTED},
    [OBJECTION_NO_BOOT_HASH] = {"no-boot", VERDICT_NOT_REBOOTED},
    [OBJECTION_LEFT_FAST_PATH] = {"left-fast-path", VERDICT_FALLBACK},
    [OBJECTION_TRACED] = {"traced", VERDICT_INCONCLUSIVE},
    [OBJECTION_MAY_HAVE_LEFT] = {"slow-path", VERDICT_INCONCLUSIVE},
    [OBJECTION_MAY_GO_BACK] = {"goes-backwards", VERDICT_INCONCLUSIVE},
    [OBJECTION_MAY_HAVE_STOPPED] = {"stuck", VERDICT_INCONCLUSIVE},
    [OBJECTION_UNSTEADY] = {"unsteady", VERDICT_INCONCLUSIVE},
    [OBJECTION_UNLIKE_COUNTS] = {"unlike-counts", VERDICT_INCONCLUSIVE},
    [OBJECTION_NOTHING_JUDGED] = {"nothing-judged", VERDICT_INCONCLUSIVE},
    [CAVEAT_SAME_RESULT] = {"same-result"},
    [CAVEAT_EMULATED] = {"emulated"},
    [CAVEAT_NOT_IN_BASE] = {"not-in-base"},
    [CAVEAT_NOT_IN_NEW] = {"not-in-new"},
    [CAVEAT_NOT_MEASURED] = {"not-measured"},
    [CAVEAT_UNTIMED] = {"untimed"},
    [CAVEAT_ENTRY_UNKNOWN] = {"entry-unknown"},
    [CAVEAT_UNCOUNTED] = {"uncounted"},
    [CAVEAT_OTHER_CROSSING] = {"other-crossing"},
    [CAVEAT_FEW_FIGURES] = {"few-figures"},
    [CAVEAT_OLD_MEAN] = {"old-mean"},
    [CAVEAT_NOISY_RUNS] = {"noisy-runs"},
    [CAVEAT_CLOCK_FELL] = {"clock-fell"},
    [CAVEAT_STILL_SLOW] = {"still-slow"},
    [CAVEAT_STILL_BACKWARDS] = {"still-backwards"},
    [CAVEAT_UNWATCHED] = {"unwatched"},
    [CAVEAT_OLD_KERNEL] = {"old-kernel"},
    [CAVEAT_SAME_KERNEL] = {"same-kernel"},
    [CAVEAT_OTHER_MACHINE] = {"other-machine"},
    [CAVEAT_OTHER_CPU] = {"other-cpu"},
    [CAVEAT_OTHER_WORKER] = {"other-worker"},
    [CAVEAT_OTHER_CODE] = {"other-code"},
    [CAVEAT_FEWER_BOOTS] = {"fewer-boots"},
    [CAVEAT_UNPAIRED] = {"unpaired"},
    [CAVEAT_COPIES] = {"copies"},
    [CAVEAT_FEWER_CHECKS] = {"fewer-checks"},
    [CAVEAT_UNRECORDED] = {"unrecorded"},
    [CAVEAT_TAINTED] = {"tainted"},
    [CAVEAT_SWAPPED] = {"swapped"},
    [REMARK_BASE_SLOW] = {"base-slow"},
    [REMARK_STILL_STUCK] = {"still-stuck"},
    [REMARK_SET_BACK] = {"set-back"},
    [REMARK_NO_STEPS] = {"no-steps"},
    [REMARK_NO_SKEW] = {"no-skew"},
    [REMARK_LOST_WORKERS] = {"lost-workers"},
    [REMARK_UNPINNED] = {"unpinned"},
    [REMARK_STEAL] = {"steal"},
    [REMARK_UNRESOLVED] = {"unresolved"},
    [REMARK_NOT_TIME] = {"not-time"},
};

const char *objection_code(enum objection_kind kind)
{
    return kinds[kind].code;
}

enum verdict objection_verdict(enum objection_kind kind, bool strict)
{
    if (kind < FIRST_CAVEAT)
        return kinds[kind].verdict;
    return strict && kind < FIRST_REMARK ? VERDICT_INCONCLUSIVE : VERDICT_SKIPPED;
}

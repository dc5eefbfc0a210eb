/* The boots that price a machine's mitigations, and whether a boot did what it was for. */
#pragma once

#include "results/mitigations/setup.h"

/* Its text is interned. */
struct planned_boot {
    const char *name; /* fit for a folder: "defaults", "all-off", "no-pti", "control-spectre-v2" */
    const char *add;  /* boot options */
    uint64_t off;     /* a bit for each item of the plan's posture that they switch off */
    bool all_off;
    /* The mitigation that it prices against the boot `against`; NULL if it prices no single one. */
    const struct active *prices;
    size_t against;
};

/* `g_auto(auto_boot_plan)` frees it. */
typedef struct boot_plan {
    const struct posture *defaults; /* borrowed */
    struct planned_boot *boots;     /* the defaults come first; alone if nothing can be switched */
    size_t count;
} auto_boot_plan;

/* What a setup has of one planned boot. */
struct boot_progress {
    size_t boots;          /* that did as planned */
    const char *deviation; /* if there is none, that of one with its options; or NULL */
};

struct boot_plan boot_plan_of(const struct posture *defaults);
void boot_plan_free(struct boot_plan *plan);

/* NULL if no boot prices it. */
const struct planned_boot *boot_plan_pricing(const struct boot_plan *plan,
                                             const struct active *active);
/* Of what the boot switches off. */
struct strings boot_plan_titles(const struct boot_plan *plan, const struct planned_boot *boot);
/* What the boot adds to the options of the defaults. */
const char *boot_plan_added(const struct boot_plan *plan, const struct planned_boot *boot);
/* The options among `given` that the boot must leave out, since they steer what it switches off. */
struct strings boot_plan_dropped(const struct boot_plan *plan, const struct planned_boot *boot,
                                 const char *given);
/* `given` without those, and with the boot's own. */
const char *boot_plan_options(const struct boot_plan *plan, const struct planned_boot *boot,
                              const char *given);
/* How a boot with this posture went against the plan, as "PTI stayed on"; NULL if it did not. */
const char *boot_plan_deviation(const struct boot_plan *plan, const struct planned_boot *boot,
                                const struct posture *found);
struct boot_progress boot_plan_progress(const struct boot_plan *plan,
                                        const struct planned_boot *boot, const struct setup *setup);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(auto_boot_plan, boot_plan_free)

#include "report/pages/plan/reasons.h"

#include "report/names.h"
#include "util/text.h"

static const char *of_boot(const struct boot_plan *plan, const struct planned_boot *boot)
{
    const struct active *active = boot->prices;
    g_auto(auto_strings) taken = boot_plan_titles(plan, &plan->boots[boot->against]);
    g_autofree char *text = NULL;
    if (active->parts > 1 || taken.count)
        text = g_strdup(!taken.count        ? "these can only go together"
                        : active->parts > 1 ? "these go together, and have no switch of their own"
                                            : "it has no switch of its own");
    if (taken.count)
        text_add(&text, ". ", "%s also changes %s, so its boot is set against one without %s",
                 active->rule->off, names_list(&taken, SIZE_MAX),
                 taken.count > 1 ? "those" : "that");
    if (active->unlisted)
        text_add(&text, "; ", "sysfs does not list it%s%s",
                 active->assumed ? ", and whether it is on is not recorded" : "",
                 active->rule->outlasts ? "; " ALL_OFF " leaves it on" : "");
    return text_intern(text ?: "");
}

const char *plan_reason(const struct boot_plan *plan, const struct active *active)
{
    const struct mitigation *rule = active->rule;
    const struct planned_boot *boot = boot_plan_pricing(plan, active);
    if (boot)
        return of_boot(plan, boot);
    if (!rule && catalogue_is_mask(active->title))
        return "this warning hides which mitigations of Spectre v2 are on, so none has a boot; set "
               "kernel.unprivileged_bpf_disabled=1 and plan again";
    if (!rule)
        return "vdsobench does not know this mitigation. If " ALL_OFF " removes it, its cost is in "
               "the remainder";
    if (posture_host_decides(plan->defaults, rule))
        return text_of("no boot, since %s does nothing in a guest: the host decides", rule->off);
    switch (rule->lever) {
    case LEVER_PROCESS:
        return text_of("no boot, since only %s", rule->paid);
    case LEVER_UNSEEN:
        return text_of(
            "no boot, since it is paid in %s, which no case measures; %s switches it off",
            rule->paid, rule->off);
    default:
        return "no boot, since it has no switch; its cost stays in every boot";
    }
}

#include "runners/qemu/sweep_words.h"

#include "report/names.h"
#include "util/notify.h"
#include "util/text.h"

enum { MINUTE = 60, HOUR = 3600, MOST_UNITS = 90 };

static const char *all_of(const struct strings *items)
{
    return items->count ? names_list(items, items->count) : "";
}

/* What is on, but what no boot of this guest can price. */
static const char *unpriced(const struct posture *posture)
{
    g_auto(auto_strings) titles = {0};
    EACH_ACTIVE (own, posture)
        if (!posture_can_switch(posture, own))
            strings_add_printf(&titles, own->rule ? "%s" : "the unknown \"%s\"", own->title);
    return all_of(&titles);
}

void sweep_words_announce(const struct boot_plan *plan, const char *folder)
{
    g_auto(auto_strings) names = {0};
    for (size_t i = 0; i < plan->count; i++)
        strings_add(&names, plan->boots[i].name);
    notify("a round has %s: %s", names_count(plan->count, "boot"), all_of(&names));
    const char *rest = unpriced(plan->defaults);
    g_autofree char *word = text_shell_word(folder);
    if (*rest)
        notify("no boot of a guest prices %s (`vdsobench plan %s` says why)", rest, word);
}

const char *sweep_words_no_plan(const struct boot_plan *plan)
{
    if (!posture_is_recorded(plan->defaults->result))
        return "its kernel does not list its mitigations in "
               "/sys/devices/system/cpu/vulnerabilities";
    return text_of("it has no mitigation on that a boot option can price%s",
                   names_around(", only ", unpriced(plan->defaults), ""));
}

const char *sweep_words_effect(const struct boot_plan *plan, const struct posture *found)
{
    g_auto(auto_posture_change) change = posture_change(plan->defaults, found);
    g_auto(auto_strings) gone = {0};
    EACH_ACTIVE (own, plan->defaults)
        if (strings_contain(&change.removed, own->title))
            strings_add_printf(&gone, "%s%s", own->title, own->assumed ? " (if on)" : "");
    return gone.count ? text_of("%s went off", all_of(&gone)) : "as at first";
}

const char *sweep_words_duration(double seconds)
{
    if (seconds < MOST_UNITS)
        return text_of("%.0f s", MAX(seconds, 1));
    return seconds < MOST_UNITS * MINUTE ? text_of("%.0f min", seconds / MINUTE)
                                         : text_of("%.1f h", seconds / HOUR);
}

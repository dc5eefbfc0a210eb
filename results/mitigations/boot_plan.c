#include "results/mitigations/boot_plan.h"

#include <fnmatch.h>

#include "results/meta.h"
#include "results/setting.h"
#include "util/memory.h"
#include "util/text.h"

/* The items with a rule come first in a posture, and the catalogue has fewer than 64. */
static uint64_t bit_of(const struct posture *posture, const struct active *active)
{
    return posture_can_switch(posture, active) ? UINT64_C(1) << (active - posture->items) : 0;
}

/* Those that the options of `active` would change as well. */
static uint64_t taken_by(const struct posture *posture, const struct active *active)
{
    uint64_t taken = 0;
    EACH_ACTIVE (other, posture)
        if (active->rule->takes && other != active &&
            fnmatch(text_of("?(* + )%s?( + *)", active->rule->takes), other->title, FNM_EXTMATCH) ==
                0)
            taken |= bit_of(posture, other);
    return taken;
}

/* The place of the boot that switches these off, which it adds if there is none. */
static size_t boot_without(struct boot_plan *plan, uint64_t off, const char *name)
{
    for (size_t i = 0; i < plan->count; i++)
        if (plan->boots[i].off == off && !plan->boots[i].all_off)
            return i;
    g_autofree char *options = NULL;
    EACH_ACTIVE (active, plan->defaults)
        if (off & bit_of(plan->defaults, active))
            text_add(&options, " ", "%s", active->rule->off);
    *APPEND(plan->boots, plan->count) =
        (struct planned_boot){name, text_intern(options ?: ""), .off = off};
    return plan->count - 1;
}

static void add_all_off(struct boot_plan *plan)
{
    g_autofree char *options = g_strdup(ALL_OFF);
    uint64_t off = 0;
    EACH_ACTIVE (active, plan->defaults) {
        off |= bit_of(plan->defaults, active);
        if (bit_of(plan->defaults, active) && active->rule->outlasts)
            text_add(&options, " ", "%s", active->rule->off);
    }
    if (off)
        *APPEND(plan->boots, plan->count) =
            (struct planned_boot){"all-off", text_intern(options), off, .all_off = true};
}

struct boot_plan boot_plan_of(const struct posture *defaults)
{
    struct boot_plan plan = {.defaults = defaults};
    boot_without(&plan, 0, "defaults");
    add_all_off(&plan);
    EACH_ACTIVE (active, defaults) {
        if (!bit_of(defaults, active))
            continue;
        const uint64_t taken = taken_by(defaults, active);
        const size_t against = boot_without(&plan, taken, text_of("control-%s", active->name));
        const size_t own = boot_without(&plan, taken | bit_of(defaults, active), NULL);
        plan.boots[own].name = text_of("no-%s", active->name);
        plan.boots[own].prices = active;
        plan.boots[own].against = against;
    }
    return plan;
}

void boot_plan_free(struct boot_plan *plan)
{
    g_clear_pointer(&plan->boots, g_free);
}

static bool is_dropped(const struct boot_plan *plan, const struct planned_boot *boot,
                       const char *option)
{
    bool dropped = boot->all_off && g_str_has_prefix(option, "mitigations=");
    EACH_ACTIVE (active, plan->defaults)
        dropped |=
            boot->off & bit_of(plan->defaults, active) && catalogue_steers(active->rule, option);
    return dropped;
}

struct strings boot_plan_dropped(const struct boot_plan *plan, const struct planned_boot *boot,
                                 const char *given)
{
    g_auto(auto_strings) options = {0};
    struct strings dropped = {0};
    strings_split(&options, given, " \t\n");
    for (size_t i = 0; i < options.count; i++)
        if (is_dropped(plan, boot, options.items[i]))
            strings_add(&dropped, options.items[i]);
    return dropped;
}

/* Under mitigations=auto,nosmt, SMT would come back when the mitigation that ends it goes. */
static const char *added_to(const struct boot_plan *plan, const struct planned_boot *boot,
                            const char *given)
{
    const bool keeps_off =
        strstr(given, ",nosmt") && meta_is(plan->defaults->result, "cpu.smt", "off");
    return keeps_off && *boot->add ? text_of("%s nosmt", boot->add) : boot->add;
}

const char *boot_plan_added(const struct boot_plan *plan, const struct planned_boot *boot)
{
    return added_to(plan, boot, meta_get(plan->defaults->result, "kernel.options"));
}

/* What follows a lone -- is for init, so the boot's options go before it. */
const char *boot_plan_options(const struct boot_plan *plan, const struct planned_boot *boot,
                              const char *given)
{
    g_auto(auto_strings) words = {0};
    strings_split(&words, given, " \t\n");
    g_autofree char *options = NULL;
    size_t at = 0;
    for (; at < words.count && !g_str_equal(words.items[at], "--"); at++)
        if (!is_dropped(plan, boot, words.items[at]))
            text_add(&options, " ", "%s", words.items[at]);
    if (*boot->add)
        text_add(&options, " ", "%s", added_to(plan, boot, given));
    for (; at < words.count; at++)
        text_add(&options, " ", "%s", words.items[at]);
    return text_intern(options ?: "");
}

struct strings boot_plan_titles(const struct boot_plan *plan, const struct planned_boot *boot)
{
    struct strings titles = {0};
    EACH_ACTIVE (active, plan->defaults)
        if (boot->off & bit_of(plan->defaults, active))
            strings_add(&titles, active->title);
    return titles;
}

const struct planned_boot *boot_plan_pricing(const struct boot_plan *plan,
                                             const struct active *active)
{
    for (size_t i = 0; i < plan->count; i++)
        if (plan->boots[i].prices == active)
            return &plan->boots[i];
    return NULL;
}

static void add_phrase(char **text, const struct strings *items, const char *verb)
{
    g_autofree char *list = strings_join(items, ", ");
    if (items->count)
        text_add(text, "; ", "%s %s", list, verb);
}

const char *boot_plan_deviation(const struct boot_plan *plan, const struct planned_boot *boot,
                                const struct posture *found)
{
    g_auto(auto_posture_change) change = posture_change(plan->defaults, found);
    g_auto(auto_strings) stayed = {0}, went = {0};
    EACH_ACTIVE (active, plan->defaults) {
        const bool due = boot->off & bit_of(plan->defaults, active);
        const bool gone = strings_contain(&change.removed, active->title);
        if (due != gone && (due || !boot->all_off))
            strings_add(due ? &stayed : &went, active->title);
    }
    g_autofree char *text = NULL;
    add_phrase(&text, &stayed, "stayed on");
    add_phrase(&text, &went, "went off");
    add_phrase(&text, &change.added, "came on");
    add_phrase(&text, &change.others, "changed too");
    return text_intern(text);
}

static bool has_options(const struct boot_plan *plan, const struct planned_boot *boot,
                        const struct booted *state)
{
    const char *due =
        boot_plan_options(plan, boot, meta_get(plan->defaults->result, "kernel.options"));
    const char *own = meta_get(state->posture.result, "kernel.options");
    g_auto(auto_strings) apart = setting_words_apart(due, own);
    return !apart.count;
}

/* A boot is known by what it did, so that another spelling of its options counts too. */
struct boot_progress boot_plan_progress(const struct boot_plan *plan,
                                        const struct planned_boot *boot, const struct setup *setup)
{
    struct boot_progress progress = {0};
    for (const struct booted *state = setup->states; state < setup->states + setup->count;
         state++) {
        const char *deviation = boot_plan_deviation(plan, boot, &state->posture);
        if (!deviation && (!boot->all_off || state == setup->all_off))
            progress.boots = MAX(progress.boots, state->boots);
        else if (has_options(plan, boot, state))
            progress.deviation = deviation;
    }
    progress.deviation = progress.boots ? NULL : progress.deviation;
    return progress;
}

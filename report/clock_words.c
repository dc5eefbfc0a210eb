#include "report/clock_words.h"

#include "report/names.h"
#include "report/number.h"
#include "results/meta.h"
#include "util/text.h"

static const char *cost_of(const struct row *row)
{
    return text_of("%s ns", number_bounded(row->figures.ns, bound_of(row)).text);
}

static const char *step_of(const struct row *row)
{
    return text_intern(number_step(row).text);
}

static const char *name_of(const struct row *row)
{
    return text_of("%s by %s", row->key.on[AXIS_CASE], row->key.on[AXIS_PATH]);
}

static const char *unproved_cost(const struct row *row)
{
    static const char *const entries[] = {[ENTRY_UNKNOWN] = "",
                                          [ENTRY_USER] = " and stays in user space",
                                          [ENTRY_KERNEL] = ", but each reading enters the kernel"};
    return text_of("not shown. %s has a fine enough step (%s)%s; %s.", name_of(row), step_of(row),
                   entries[row->entry],
                   row_is_real(row) ? text_of("at %s, a reading may take too long", cost_of(row))
                                    : "the time that a reading takes is unknown under emulation");
}

static const char *unproved_step(const struct row *row)
{
    return text_of("not shown. The step of %s %s%s.", name_of(row),
                   row->step.kind ? text_of("is only known to be %s", step_of(row))
                                  : "was not observed",
                   row->entry == ENTRY_KERNEL ? ", and each reading enters the kernel" : "");
}

static const char *verdict_of(const struct clock_choice *choice)
{
    const struct row *row = choice->row;
    if (!row)
        return "not shown. No precise clock of elapsed time was timed by libc or the vDSO.";
    const bool enters = row->entry == ENTRY_KERNEL;
    switch (choice->fit) {
    case FIT_RESOLVES:
        return text_of("%s, which %scosts %s and has a step of %s.", name_of(row),
                       enters ? "enters the kernel, " : "", cost_of(row), step_of(row));
    case FIT_COST_UNPROVED:
        return unproved_cost(row);
    case FIT_STEP_UNPROVED:
        return unproved_step(row);
    case FIT_BACKWARDS:
        return text_of("none. %s is fine and quick enough, but readings went backwards.",
                       name_of(row));
    case FIT_TOO_SLOW:
        return text_of("none. Each reading of %s %stakes %s.", name_of(row),
                       enters ? "enters the kernel and " : "",
                       number_bounded_duration(row->figures.ns.value, bound_of(row)).text);
    default:
        return text_of("none. Even %s has a step of %s.", name_of(row), step_of(row));
    }
}

const char *clock_words_of_choice(const struct clock_choice *choice)
{
    const struct row *detour = choice->detour;
    return text_of("%s%s", verdict_of(choice),
                   detour ? text_of(" But %s resolves it, at %s.", name_of(detour), cost_of(detour))
                          : "");
}

static const char *saving_of(const struct row *counter, const struct row *clock)
{
    const struct estimate saving = raw_counter_saving(counter, clock);
    const enum bound bound = bound_against(bound_of(clock), bound_of(counter));
    if (!bound && !contrast_rows(counter, clock))
        return "saves nothing that shows";
    if (saving.value >= 0)
        return text_of("saves %s ns", number_bounded(saving, bound).text);
    return text_of(
        "costs %s ns more",
        number_bounded(estimate_scaled(saving, -1), bound_against(BOUND_NONE, bound)).text);
}

const char *clock_words_of_saving(const struct raw_counter *counter, const struct row *clock)
{
    const struct row *const forms[] = {counter->ordered, counter->bare};
    const struct row *any = counter->ordered ?: counter->bare;
    if (!any || !clock)
        return "";
    if (!row_is_real(any) || !row_is_real(clock))
        return text_of("What %s saves is unknown under emulation%s.", any->key.on[AXIS_CASE],
                       clock->entry == ENTRY_KERNEL && any->traits.crossing == CROSSING_NONE
                           ? ", but it avoids the system call"
                           : "");
    g_auto(auto_strings) parts = {0};
    for (size_t i = 0; i < G_N_ELEMENTS(forms); i++)
        if (row_is_real(forms[i]))
            strings_add_printf(&parts, "%s%s %s", i ? "the unordered " : "",
                               forms[i]->key.on[AXIS_CASE], saving_of(forms[i], clock));
    return text_of("Against %s, %s. Ticks still have to be converted to time.", name_of(clock),
                   names_list(&parts, SIZE_MAX));
}

/* The braces stand for what detail_of() gives. */
static const char *const grounds[GROUNDS] = {
    [GROUND_FORBIDDEN] = "this process may not read it",
    [GROUND_TRAPS] = "each reading traps",
    [GROUND_BACKWARDS] = "it went backwards on one CPU",
    [GROUND_STUCK] = "it stood still",
    [GROUND_UNWATCHED] = "its readings were not watched",
    [GROUND_FLAGS_PRESENT] = "the CPU has constant_tsc and nonstop_tsc",
    [GROUND_ARCHITECTURAL] = "arm64 defines its rate as constant",
    [GROUND_FLAGS_ABSENT] = "the CPU lacks {}, so it may change its rate or stop",
    [GROUND_FLAGS_HIDDEN] = "the CPU lacks {}, or the hypervisor hides that",
    [GROUND_FLAGS_UNKNOWN] = "the CPU's flags are unknown",
    [GROUND_CLOCKSOURCE] = "the kernel keeps time by it ({})",
    [GROUND_CLOCKSOURCE_LEFT] = "the kernel left it for {} during the run",
    [GROUND_CLOCKSOURCE_REJECTED] = "the kernel has rejected it as a clocksource, and uses {}",
    [GROUND_CLOCKSOURCE_PARAVIRTUAL] = "the kernel lets the hypervisor correct it ({})",
    [GROUND_CLOCKSOURCE_OTHER] = "the kernel has it on offer, but uses {}",
    [GROUND_CLOCKSOURCE_UNKNOWN] = "the clocksource is unknown",
    [GROUND_CPUS_AGREE] = "each pair of CPUs that was compared agrees{}",
    [GROUND_CPUS_DISAGREE] = "it disagrees between CPUs",
    [GROUND_SKEW_WIDE] = "the CPUs are only known to agree{}",
    [GROUND_SKEW_PARTIAL] = "not all CPUs are known to have been compared",
    [GROUND_SKEW_UNMEASURED] = "it was not compared between CPUs",
    [GROUND_CLOCK_FAULTY] = "a clock that is made from it went backwards",
    [GROUND_GUEST] = "this is a guest, so its rate must survive a migration",
    [GROUND_MAYBE_GUEST] = "if this is a guest, its rate must survive a migration",
    [GROUND_SANDBOX] = "{} hides the host's kernel",
    [GROUND_EMULATED] = "it is emulated",
};

static const char *detail_of(const struct result *result, const struct raw_counter *counter,
                             enum ground ground)
{
    if (ground == GROUND_FLAGS_ABSENT || ground == GROUND_FLAGS_HIDDEN) {
        g_auto(auto_strings) missing = raw_counter_missing_flags(result);
        return names_list(&missing, SIZE_MAX);
    }
    if (ground == GROUND_CPUS_AGREE || ground == GROUND_SKEW_WIDE) {
        const struct number most =
            number_bounded_duration(counter->ordered->skew.most_ns, BOUND_UPPER);
        return *most.text                   ? text_of(" to %s", most.text)
               : ground == GROUND_SKEW_WIDE ? " roughly"
                                            : "";
    }
    return meta_get(result, ground == GROUND_SANDBOX ? "machine.sandbox" : "clocksource.after");
}

const char *clock_words_of_ground(const struct result *result, const struct raw_counter *counter,
                                  enum ground ground)
{
    const char *text = grounds[ground], *gap = strstr(text, "{}");
    return gap ? text_of("%.*s%s%s", (int)(gap - text), text, detail_of(result, counter, ground),
                         gap + strlen("{}"))
               : text;
}

#include "harness/shortfall.h"

#include <errno.h>
#include <glob.h>

#include "harness/sandbox.h"
#include "results/meta.h"
#include "util/file.h"
#include "util/text.h"

/* A driver for the cores' PMU is called cpu, or cpum_cf on s390, or lists the CPUs that it serves.
 */
static bool has_core_pmu(void)
{
    glob_t found;
    const bool any =
        glob("/sys/bus/event_source/devices/{cpu,cpum_cf,*/cpus}", GLOB_BRACE, NULL, &found) == 0;
    globfree(&found);
    return any;
}

struct shortfall_host shortfall_host_of(const struct result *machine)
{
    g_autofree char *paranoid = file_read_setting("/proc/sys/kernel/perf_event_paranoid");
    return (struct shortfall_host){text_intern(paranoid), sandbox_denial(USE_COUNTING, BY_ANY_WAY),
                                   has_core_pmu(), *meta_get(machine, "hypervisor")};
}

/* Level 2 hides the kernel's share. The higher ones are Debian's and Ubuntu's own, and hide all. */
static const char *why_forbidden(const struct shortfall_host *host, bool any_permitted)
{
    const long level = strtol(host->paranoid, NULL, 10);
    if (level > 2 && !any_permitted)
        return text_of("not counted: kernel.perf_event_paranoid is %ld, at which even CAP_PERFMON "
                       "may count nothing; run as root, or set it to 1 (2 gives user space only)",
                       level);
    if (level >= 2 && any_permitted)
        return text_of("not counted in the kernel: that takes CAP_PERFMON, or "
                       "kernel.perf_event_paranoid of 1 or less (it is %ld)",
                       level);
    return "not counted: a security module or a sandbox denies perf_event_open";
}

static const char *why_unsupported(const struct event *event, const struct shortfall_host *host)
{
    if (!event_needs_pmu(event))
        return "not counted: the kernel has no such event";
    if (host->has_pmu)
        return "not counted: the driver of this CPU's PMU has no such event, or not in this scope";
    return host->is_guest ? "not counted: the kernel found no PMU (a VM needs its hypervisor to "
                            "expose one)"
                          : "not counted: the kernel found no PMU that it has a driver for";
}

static const char *why_refused(const struct event *event, int error,
                               const struct shortfall_host *host)
{
    if (error == ENOSYS)
        return "not counted: this kernel has no perf_event_open";
    if (error == ENOENT || error == EOPNOTSUPP || error == ENODEV)
        return why_unsupported(event, host);
    return text_of("not counted: perf_event_open: %s", strerror(error));
}

static bool is_forbidden(const struct shortfall *shortfall)
{
    return shortfall->error == EACCES || shortfall->error == EPERM;
}

/* NULL if it was counted in full. */
static const char *clause_of(const struct event *event, const struct shortfall *shortfall,
                             const struct shortfall_host *host, bool any_permitted)
{
    if (host->denial)
        return text_of("not counted: %s", host->denial);
    if (shortfall->error && !is_forbidden(shortfall))
        return why_refused(event, shortfall->error, host);
    if (shortfall->error && event_needs_pmu(event) && !host->has_pmu && any_permitted)
        return why_unsupported(event, host);
    if (shortfall->dead)
        return event_needs_pmu(event) ? "not counted: the counter stays at 0, as one does that a "
                                        "hypervisor or an emulator leaves out"
                                      : "not counted: the scheduler's clock is too coarse";
    if (shortfall->idle)
        return "not counted: no counter was free (the NMI watchdog and other profilers hold some)";
    return shortfall->error || shortfall->user_only ? why_forbidden(host, any_permitted) : NULL;
}

/* The kernel looks at permission first, so any other error shows that user space may count. */
static bool any_is_permitted(const struct events *events, const struct shortfall *shortfalls)
{
    bool any_for_user = false;
    for (size_t i = 0; i < events->count; i++) {
        if (!is_forbidden(&shortfalls[i]))
            return true;
        any_for_user |= !events->items[i].attr.exclude_user;
    }
    return !any_for_user;
}

char *shortfall_explain(const struct events *events, const struct shortfall *shortfalls,
                        const struct shortfall_host *host)
{
    const bool any_permitted = any_is_permitted(events, shortfalls);
    g_auto(auto_strings) clauses = {0};
    g_autofree struct strings *names = g_new0(struct strings, events->count);
    for (size_t i = 0; i < events->count; i++) {
        const char *clause = clause_of(&events->items[i], &shortfalls[i], host, any_permitted);
        if (clause)
            strings_add_once(&names[strings_add_once(&clauses, clause)], events->items[i].name);
    }
    char *note = g_strdup("");
    for (size_t i = 0; i < clauses.count; i++) {
        g_autofree char *list = strings_join(&names[i], ", ");
        text_add(&note, "; ", "%s %s", list, clauses.items[i]);
        strings_free(&names[i]);
    }
    return note;
}

#include "harness/events.h"

#include "util/fail.h"
#include "util/memory.h"
#include "util/text.h"

/* libpfm4's own copy of the kernel's header would clash with the one included above. */
#define __PERFMON_PERF_EVENT_H__
#include <perfmon/pfmlib_perf_event.h>

static const struct {
    const char *name, *encoding;
} default_events[] = {
    {"cycles", "perf::cycles:u"},
    {"cycles", "perf::cycles:k"},
    {"instructions", "perf::instructions:u"},
    {"instructions", "perf::instructions:k"},
    {"branch-misses", "perf::branch-misses"},
    {"context-switches", "perf::context-switches"},
    {"migrations", "perf::migrations"},
    {"faults", "perf::faults"},
};

static void reject(const char *name, int status)
{
    g_autofree char *pmus = g_strdup("");
    for (pfm_pmu_t pmu = PFM_PMU_NONE; pmu < PFM_PMU_MAX; pmu++) {
        pfm_pmu_info_t info = {.size = sizeof info};
        if (pfm_get_pmu_info(pmu, &info) == PFM_SUCCESS && info.is_present &&
            info.type != PFM_PMU_TYPE_UNCORE)
            text_add(&pmus, ", ", "%s", info.name);
    }
    fail_set(false,
             "unknown event '%s' (%s); choose from: cycles, instructions, branch-misses, "
             "cache-misses, context-switches, migrations, faults, task-clock, or any other "
             "that libpfm4 has for these PMUs: %s",
             name, pfm_strerror(status), pmus);
}

static int add_event(struct events *events, const char *name, const char *encoding)
{
    struct event event = {text_intern(name), {.size = sizeof event.attr}};
    pfm_perf_encode_arg_t argument = {.attr = &event.attr, .size = sizeof argument};
    const int status =
        pfm_get_os_event_encoding(encoding, PFM_PLM0 | PFM_PLM3, PFM_OS_PERF_EVENT_EXT, &argument);
    /* Some PMUs refuse this bit, and the worker runs no guest. */
    event.attr.exclude_guest = 0;
    if (status == PFM_SUCCESS)
        *APPEND(events->items, events->count) = event;
    return status;
}

bool events_encode(const struct strings *names, struct events *events)
{
    int status = pfm_initialize();
    if (status != PFM_SUCCESS)
        return !names->count || fail("libpfm4 cannot start: %s", pfm_strerror(status));
    /* A default event that libpfm4 cannot encode is left out, and the run goes on. */
    for (size_t i = 0; !names->count && i < G_N_ELEMENTS(default_events); i++)
        add_event(events, default_events[i].name, default_events[i].encoding);
    g_auto(auto_strings) distinct = {0};
    for (size_t i = 0; i < names->count; i++)
        strings_add_once(&distinct, names->items[i]);
    for (size_t i = 0; status == PFM_SUCCESS && i < distinct.count; i++)
        if ((status = add_event(events, distinct.items[i], distinct.items[i])) != PFM_SUCCESS)
            reject(distinct.items[i], status);
    pfm_terminate();
    return status == PFM_SUCCESS;
}

struct wire_event event_for_pmu(const struct event *event, uint32_t pmu_type)
{
    struct perf_event_attr attr = event->attr;
    /* Without its PMU's type, a generic event goes to the big cores and never runs on the small. */
    if (attr.type == PERF_TYPE_HARDWARE || attr.type == PERF_TYPE_HW_CACHE)
        attr.config |= (uint64_t)pmu_type << 32;
    struct wire_event wire = {0};
    memcpy(&wire, &attr, MIN(sizeof attr, sizeof wire));
    return wire;
}

static bool is_software(const struct event *event, uint64_t first, uint64_t second)
{
    return event->attr.type == PERF_TYPE_SOFTWARE &&
           (event->attr.config == first || event->attr.config == second);
}

static bool is_clock(const struct event *event)
{
    return is_software(event, PERF_COUNT_SW_CPU_CLOCK, PERF_COUNT_SW_TASK_CLOCK);
}

enum scope event_scope(const struct event *event, bool user_only)
{
    /* The software clocks ignore the exclude bits. */
    if (is_clock(event))
        return SCOPE_BOTH;
    if (user_only || event->attr.exclude_kernel)
        return SCOPE_USER;
    return event->attr.exclude_user ? SCOPE_KERNEL : SCOPE_BOTH;
}

bool event_happens_in_kernel(const struct event *event)
{
    return event->attr.type == PERF_TYPE_TRACEPOINT ||
           is_software(event, PERF_COUNT_SW_CONTEXT_SWITCHES, PERF_COUNT_SW_CPU_MIGRATIONS);
}

bool event_needs_pmu(const struct event *event)
{
    return event->attr.type != PERF_TYPE_SOFTWARE && event->attr.type != PERF_TYPE_TRACEPOINT;
}

bool event_always_moves(const struct event *event)
{
    return is_clock(event) || (event->attr.type == PERF_TYPE_HARDWARE &&
                               (event->attr.config == PERF_COUNT_HW_CPU_CYCLES ||
                                event->attr.config == PERF_COUNT_HW_INSTRUCTIONS));
}

bool event_counts_cycles(const struct event *event)
{
    return event->attr.type == PERF_TYPE_HARDWARE &&
           event->attr.config == PERF_COUNT_HW_CPU_CYCLES && !event->attr.exclude_user;
}

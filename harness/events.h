/* Event names, turned by libpfm4 into what perf_event_open takes. */
#pragma once

#include <linux/perf_event.h>

#include "harness/worker/protocol.h"
#include "results/result.h"
#include "util/strings.h"

struct event {
    const char *name;
    struct perf_event_attr attr;
};

struct events {
    struct event *items;
    size_t count;
};

/* No names gives the default events. */
bool events_encode(const struct strings *names, struct events *events);

/* The event as a worker must open it; `pmu_type` is that of a struct cpu_kind. */
struct wire_event event_for_pmu(const struct event *event, uint32_t pmu_type);
enum scope event_scope(const struct event *event, bool user_only);
/* Such an event reads 0 when only user space may be counted, which is no count at all. */
bool event_happens_in_kernel(const struct event *event);
bool event_needs_pmu(const struct event *event);
/* Such an event cannot be 0 while code runs, in user space or in the kernel. */
bool event_always_moves(const struct event *event);
bool event_counts_cycles(const struct event *event);

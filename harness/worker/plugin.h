/* Loads the plan's plug-in, and makes workloads of its cases. */
#pragma once

#include "workloads/workload.h"

/* Whether the loader takes the file. It adds no case, and never gives up. */
bool plugin_opens(void);
/* Adds its sound cases to the registry, or gives up. */
void plugin_load(void);

/* The loaded plug-in's cases, counted from 0. One that cannot be used has a fault. */
struct plugin_case {
    struct workload workload; /* first, so that a call leads to the rest */
    struct workload_case of;
    const struct vdsobench_case *given;
    char fault[160];
};
const struct plugin_case *plugin_case_at(size_t index);

/* Gives up on the row if a call takes longer than LONGEST_CALL_MS. */
void plugin_require_brief(const struct call *call, uint32_t row);
/* Gives up on the row unless its loop takes longer with each pass than an empty one does. */
void plugin_require_work(const struct call *call, uint32_t row, double call_ticks);

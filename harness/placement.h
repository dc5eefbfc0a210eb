/* Where the threads of a row run. */
#pragma once

#include "harness/topology.h"
#include "util/strings.h"

/* Expands --cpu's words (auto, kinds, kindN, N, N-M) into the names that rows carry. */
bool placement_expand_names(const struct topology *topology, const struct strings *words,
                            struct strings *names);

struct placement {
    struct cpus spread;
    size_t turns; /* the first thread takes turns on this many of them */
    uint32_t threads;
    bool busy_siblings;
    bool shares_cores; /* there are more threads than cores */
};

/* NULL, or why this machine cannot place the threads so. `name` is one of the expanded names. */
const char *placement_make(const struct topology *topology, const char *name, uint32_t threads,
                           bool busy_siblings, struct placement *placement);

/* The CPUs of the threads, and of those that keep siblings busy, on a given turn. */
void placement_cpus(const struct topology *topology, const struct placement *placement, size_t turn,
                    struct cpus *threads, struct cpus *busy);

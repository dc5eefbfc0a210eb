/* Where the threads of a row run. */
#pragma once

#include "harness/topology.h"
#include "util/strings.h"

/* Expands --cpu's words (auto, kinds, kindN, N, N-M) into the names that rows carry; fills `named`.
 */
bool placement_expand_names(struct topology *topology, const struct strings *words,
                            struct strings *names);

/* On a given turn the threads take consecutive CPUs of `spread`, from turn % turns on. */
struct placement {
    struct cpus spread;
    struct cpus busy; /* the siblings of those in use, if they are to be kept busy */
    size_t turns;
    uint32_t threads;
    bool shares_cores; /* there are more threads than cores */
};

/* NULL, or why this machine cannot place the threads so. `name` is one of the expanded names. */
const char *placement_make(const struct topology *topology, const char *name, uint32_t threads,
                           bool busy_siblings, struct placement *placement);
void placement_free(struct placement *placement);

/* A logbook's nights, by machine and method. */
#pragma once

#include "results/set/logbook.h"

struct timeline {
    const struct night **nights; /* in the logbook's order */
    size_t count;
    const char *host; /* "" unless its nights keep one name */
    bool runners;     /* its nights are of several machines with one CPU model */
};

struct timelines {
    struct timeline *items; /* in the order of their first nights */
    size_t count;
};

/*
 * A machine is a CPU model with a host name and a machine hash. Where either is new every night, as
 * on CI runners, it tells nothing apart.
 */
struct timelines timelines_of(const struct logbook *book);
void timelines_free(struct timelines *timelines);

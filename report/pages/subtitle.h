/* A plot's subtitle and credits: where its figures come from, since it may be pasted alone. */
#pragma once

#include "report/plot.h"
#include "results/set/group.h"

/* Results that go by one name in the plot. */
struct subtitle_source {
    const char *name;
    struct subset results;
};

/* The name of its CPU in a plot, or "". */
const char *subtitle_cpu(const struct result *result);
/* A line for what they share, and one for each with what sets it apart, or with its name alone. */
void subtitle_add(struct plot *plot, const struct subtitle_source *sources, size_t count);
/* One line for results that go by no name, which starts with how many `nouns` they are. */
void subtitle_add_pooled(struct plot *plot, struct subset results, const char *nouns);
/* One line for one result, with the libc of this worker; none if that is NULL. */
void subtitle_add_one(struct plot *plot, const struct result *result, const char *worker,
                      const char *more);

/* A set by CPU model and by state, which is the results that pool, and its baseline. */
#pragma once

#include "results/set/group.h"

struct state {
    struct subset results;
    const char *name; /* what tells it from the CPU's other states: boot options, or else a name */
};

struct cpu_model {
    struct state *states;
    size_t count;
};

struct matrix {
    struct cpu_model *cpus;
    size_t count;
    const struct result *baseline;
};

/*
 * The set's results have their names. `baseline` is a name, label, host, boot option or folder, or
 * NULL for the default. False has set fail_message(). Free the matrix either way.
 */
bool matrix_of(const struct set *set, const char *baseline, struct matrix *matrix);
void matrix_free(struct matrix *matrix);
const struct state *matrix_state_of(const struct matrix *matrix, const struct result *result);

/* The result that speaks for a state. */
static inline const struct result *matrix_result(const struct state *state)
{
    return state->results.results[0];
}

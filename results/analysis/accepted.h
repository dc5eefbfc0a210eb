/* The costs and steps that an operator has signed off; docs/reference/fleets.md describes the file.
 */
#pragma once

#include "results/setting.h"

struct accepted_cost {
    const char *cpu_model, *changed, *calls; /* patterns */
    double ns, percent, instructions;        /* 0 when not given */
    double step_ns;                          /* likewise; a line with one accepts no cost */
    const char *reason;
    size_t line;
};

struct accepted_costs {
    struct accepted_cost *items;
    size_t count;
};

/* A row, and the host that it was measured on. */
struct cost_claim {
    const char *cpu_model;
    struct setting_changes changes;
    const struct key *key;
    bool enters_kernel;
    double base;  /* its cost in BASE, */
    bool counted; /* in instructions, or else in ns */
};

bool accepted_load(const char *path, struct accepted_costs *costs);
void accepted_free(struct accepted_costs *costs);
/* The most generous line that covers the row, or NULL. Lines never add up. */
const struct accepted_cost *accepted_find(const struct accepted_costs *costs,
                                          const struct cost_claim *claim);
/* The same among the lines that accept a step. */
const struct accepted_cost *accepted_find_step(const struct accepted_costs *costs,
                                               const struct cost_claim *claim);

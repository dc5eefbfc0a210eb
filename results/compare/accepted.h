/* The costs that an operator has signed off; docs/fleets.md describes the file. */
#ifndef RESULTS_COMPARE_ACCEPTED_H
#define RESULTS_COMPARE_ACCEPTED_H

#include "results/compare/machine.h"

struct accepted_cost {
    const char *cpu_model, *changed, *calls; /* patterns */
    double ns, percent;                      /* 0 when not given */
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
    struct differences differences;
    const struct key *key;
    bool enters_kernel;
    double base_ns;
};

bool accepted_costs_load(const char *path, struct accepted_costs *costs);
void accepted_costs_free(struct accepted_costs *costs);
/* The most generous line that covers the row, or NULL. Lines never add up. */
const struct accepted_cost *find_accepted_cost(const struct accepted_costs *costs,
                                               const struct cost_claim *claim);

#endif

/* When a row's cost, entry or availability changed. */
#pragma once

#include "results/analysis/history/trends.h"

struct row_step {
    const struct row *row;
    size_t index;         /* of the row among the machine's */
    enum verdict verdict; /* fallback, lost, slower, missing, faster or new */
    uint32_t night;       /* the first after the step */
    /* The nearest nights that show each side. Any between them have no figure, or a stray one. */
    uint32_t last_before, first_after;
    bool by_entry;                /* it began or ceased to enter the kernel */
    bool by_mean;                 /* the figures are of the mean, since the typical cost stayed */
    bool unconfirmed;             /* it is the newest result's verdict, and no level as yet */
    const struct row *unmeasured; /* of a lost row, for the reason */
    enum unit unit;
    double base, new;                              /* these and the rest are NAN without figures */
    struct estimate change, percent, mean_percent; /* with plain 95% intervals */
};

struct row_steps {
    struct row_step *items;
    size_t count;
};

/* Adds those of entry and availability, which need no figure. */
void row_steps_add_standings(struct row_steps *steps, const struct trends *trends);
/* Then adds those of cost, and gives the steps of entry their figures. */
void row_steps_add_costs(struct row_steps *steps, const struct trends *trends,
                         const struct row_levels *levels, const struct rules *gate);
/* Adds a rise that began after `last_before`, unless the row has a step since then. */
void row_steps_add_unconfirmed(struct row_steps *steps, const struct trends *trends,
                               struct row_step step, const struct difference *difference);
/* By night, then gravest first, then the largest first. */
void row_steps_sort(struct row_steps *steps);
/* The end of the sorted steps that make one finding with this one: of one night and kind. */
const struct row_step *row_steps_finding_end(const struct row_steps *steps,
                                             const struct row_step *first);

/* The columns of a bill, and the row that stands for each. */
#pragma once

#include "results/analysis/run.h"
#include "results/set/group.h"

enum boundary {
    BOUNDARY_CALL,
    BOUNDARY_DEEP_CALL,
    BOUNDARY_FAULT,
    BOUNDARY_SWITCH,
    BOUNDARY_SOCKET_SWITCH,
    BOUNDARY_VM_EXIT,
    BOUNDARIES,
    /* All of them, at the rates of --rate. Its costs are in percent of a core. */
    BOUNDARY_SERVICE = BOUNDARIES,
    BILL_COLUMNS
};

/* `runs` has one for each result of a set, in order. */
static inline const struct run *boundary_run(const struct run *runs, const struct result *result)
{
    return &runs[result - runs->result];
}

/*
 * For each boundary, the row among those of `reference` that most of `all` have; NULL if there is
 * none. False if that holds for every boundary.
 */
bool boundary_choose_rows(const struct run *runs, struct subset reference, struct subset all,
                          const struct row *rows[BOUNDARIES]);

/* From the batches of one run to the figures of its rows. METHODOLOGY.md explains each step. */
#pragma once

#include "results/stats/gate.h"
#include "results/stats/losses.h"
#include "results/stats/series.h"

/* The rows that differ in case and path only, and so met the same cores in the same state. */
struct dataset_group {
    struct gate gate;
    struct losses losses;
};

/* The caller allocates it and both its arrays, zeroed, and fills in all but the last two parts. */
struct dataset {
    struct series *series; /* one for each row; those of a group are adjacent */
    size_t count;
    struct dataset_group *groups;
    size_t group_count;
    bool fixed, exact, emulated, has_cycles, guest;

    bool unwitnessed;
    struct sample *pending; /* the batches of the latest thread, until its last one has come */
    size_t pending_count;
};

/* Samples come thread by thread, in the order of timing. */
void dataset_add(struct dataset *dataset, const struct sample *sample);
/* Gives every series that is ok and has batches its quality and its figures. May be repeated. */
void dataset_estimate(struct dataset *dataset);
/* Whether the row's latest visit passes the gate, as the latest estimate set it. */
bool dataset_was_undisturbed(struct dataset *dataset, uint32_t row);
void dataset_free(struct dataset *dataset);

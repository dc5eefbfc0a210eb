/* From the batches of one run to the figures of its rows. METHODOLOGY.md explains each step. */
#pragma once

#include "results/stats/allowance.h"
#include "results/stats/costs.h"
#include "results/stats/gate.h"

enum batch_choice { QUIET_BATCHES, ALL_BATCHES, BATCH_CHOICES };

/* The batches of one row. */
struct series {
    /* The caller sets these. */
    struct figures *figures; /* all NAN; receives the outcome */
    bool ok, in_user_space, sibling_wanted;
    bool shares_workers; /* with the series before it */
    uint32_t threads;

    enum quality quality;
    struct samples samples[BATCH_CHOICES];
    struct gate gate;
    struct jackknife typical[BATCH_CHOICES][UNIT_COUNT];
};

struct dataset {
    /* The caller sets these, and background.guest. A sample's row is the position of its series. */
    const struct sample *samples;
    size_t sample_count;
    struct series *series; /* freed with the dataset */
    size_t count;
    bool fixed, emulated, has_cycles;
    double free_width_limit;

    struct background background;
    struct time_blocks blocks[BATCH_CHOICES];
    double taken_share;
    bool witnessed;
};

/* Gives every series that is ok and has batches its quality and its figures. */
void dataset_estimate(struct dataset *dataset);
/* Afterwards: what one such series costs more than another, block of time by block. */
struct added dataset_paired(const struct dataset *dataset, const struct series *series,
                            const struct series *reference);
void dataset_free(struct dataset *dataset);

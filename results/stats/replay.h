/* Which batches gave a row's typical cost. A dataset keeps no batches, so they are shown again. */
#pragma once

#include "results/stats/dataset.h"

/* The place in one row's batches. Zeroed means at the first. */
struct replay {
    size_t visit, counted_visits;
    uint32_t batch;  /* within the visit */
    bool clean_only; /* of the exact method's windows */
};

/* For each batch of the row, in the order in which the estimated dataset took them. */
bool replay_counted(struct replay *replay, const struct dataset *dataset,
                    const struct sample *batch);

/* When, and for how long, the scheduler or the host took the CPU from one group's workers. */
#pragma once

#include <stdbool.h>

#include "results/stats/sample.h"

struct moment {
    double all_us, taken_us;
};

/* The workers' time, cut into moments that are each long enough to hold a time slice. */
struct losses {
    struct moment *moments; /* allocated */
    size_t count;
};

/* Adds the batches of one thread of one worker, and gives the moment that they fall in. */
uint32_t losses_add(struct losses *losses, const struct sample *batches, size_t count);
/* The share of all the time that was taken; NAN without any. */
double losses_share(const struct losses *losses);
/* Whether another task was waiting for the CPU then. */
bool losses_contended(const struct losses *losses, uint32_t moment);

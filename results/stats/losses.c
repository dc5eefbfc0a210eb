#include "results/stats/losses.h"

#include <math.h>

#include "results/stats/constants.h"
#include "util/memory.h"

/* Batches that share a witness follow each other directly; others have a warm-up between them. */
static double step_us(const struct sample *batch, bool is_last)
{
    const struct sample *next = batch + 1;
    const bool adjacent = !is_last && next->before.cycle_ns == batch->after.cycle_ns &&
                          next->before.width_ns == batch->after.width_ns;
    return fmax(adjacent ? next->start_us - batch->start_us : 0, batch->elapsed_ns / 1000);
}

uint32_t losses_add(struct losses *losses, const struct sample *batches, size_t count)
{
    if (!losses->count || losses->moments[losses->count - 1].all_us >= MOMENT_US)
        (void)APPEND(losses->moments, losses->count);
    struct moment *now = &losses->moments[losses->count - 1];
    for (size_t i = 0; i < count; i++) {
        const double us = step_us(&batches[i], i + 1 == count);
        const double taken_us = isnan(batches[i].taken_ns) ? us : batches[i].taken_ns / 1000;
        now->all_us += fmax(us, taken_us);
        now->taken_us += batches[i].preempted * taken_us;
    }
    return (uint32_t)losses->count - 1;
}

double losses_share(const struct losses *losses)
{
    struct moment sum = {0};
    for (size_t i = 0; i < losses->count; i++) {
        sum.all_us += losses->moments[i].all_us;
        sum.taken_us += losses->moments[i].taken_us;
    }
    return sum.all_us > 0 ? sum.taken_us / sum.all_us : NAN;
}

bool losses_contended(const struct losses *losses, uint32_t moment)
{
    return losses->moments[moment].taken_us > SHARED_CPU * losses->moments[moment].all_us;
}

/* Tells undisturbed batches from the rest by their witnesses, never by their own time. */
#ifndef RESULTS_SUMMARY_GATE_H
#define RESULTS_SUMMARY_GATE_H

#include "results/model.h"

/* What the witnesses read, in cycles, on a core that is left alone; NAN if it never was. */
struct gate {
    double width_floor;
    double window_floor;
    double branch_floor;
    bool sibling_wanted; /* a busy sibling is part of the row, so only the clock is judged */
    int calm_batches;    /* how many on each side of a batch must be free of a sibling too */
    const struct result *result;
};

struct samples {
    const struct sample **items;
    size_t count;
};

/* From all the samples of rows that share condition, worker, CPU selection and thread count. */
struct gate find_gate(const struct result *result, const struct samples *samples,
                      bool sibling_wanted);
bool is_undisturbed(const struct gate *gate, const struct sample *sample);
/* Whether indirect calls went unpredicted, which makes the cheapest calls look stalled. */
bool lost_prediction(const struct gate *gate, const struct sample *sample);

static inline double cycle_ns(const struct sample *sample)
{
    return (sample->before.cycle_ns + sample->after.cycle_ns) / 2;
}

#endif

#include "results/stats/replay.h"

static bool is_counted_window(struct replay *replay, const struct series *series,
                              const struct sample *window)
{
    if (!replay->batch++)
        replay->clean_only = windows_count_clean_only(&series->windows);
    return !replay->clean_only || !window->preempted;
}

static bool is_counted_batch(struct replay *replay, const struct series *series,
                             const struct sample *batch)
{
    const struct visit *visit = &series->visits[replay->visit];
    const bool counts = replay->counted_visits < series->counted.count &&
                        series->counted.items[replay->counted_visits] == visit;
    if (++replay->batch == visit->batches)
        *replay =
            (struct replay){replay->visit + 1, .counted_visits = replay->counted_visits + counts};
    return counts && visit_uses(visit, batch);
}

bool replay_counted(struct replay *replay, const struct dataset *dataset,
                    const struct sample *batch)
{
    const struct series *series = &dataset->series[batch->row];
    if (series->quality == QUALITY_NONE)
        return false;
    if (dataset->exact)
        return is_counted_window(replay, series, batch);
    if (dataset->fixed)
        return sample_call_ns(batch) - sample_work_ns(batch) == series->figures->ns_min;
    return is_counted_batch(replay, series, batch);
}

#include "results/stats/windows.h"

#include <gsl/gsl_statistics_double.h>

#include "results/stats/constants.h"
#include "results/stats/values.h"
#include "util/memory.h"

void windows_add(struct windows *windows, const struct sample *sample)
{
    *APPEND(windows->items, windows->count) = (struct counted_window){
        (sample->elapsed_ns - sample->work_ns) / sample->calls, sample->process, sample->preempted};
}

static size_t count_clean(const struct windows *windows)
{
    size_t clean = 0;
    for (size_t i = 0; i < windows->count; i++)
        clean += !windows->items[i].interrupted;
    return clean;
}

/* The counts of the windows that are used, and the mean of those of each process. */
static void gather(const struct windows *windows, bool clean_only, struct values *counts,
                   struct values *means)
{
    size_t first = 0;
    for (size_t i = 0; i < windows->count; i++) {
        const struct counted_window *window = &windows->items[i];
        if (!clean_only || !window->interrupted)
            values_add(counts, window->instructions);
        const bool last = i + 1 == windows->count || window[1].process != window->process;
        if (last && counts->count > first) {
            values_add(means, gsl_stats_mean(counts->items + first, 1, counts->count - first));
            first = counts->count;
        }
    }
}

static double standard_error(const struct values *values)
{
    return gsl_stats_sd(values->items, 1, values->count) / sqrt((double)values->count);
}

/* The workers' means can agree by chance, however much their windows differ. */
static struct estimate mean_over_workers(const struct values *counts, const struct values *means)
{
    const double mean = gsl_stats_mean(means->items, 1, means->count);
    const double error =
        means->count > 1 ? fmax(standard_error(means), standard_error(counts)) : NAN;
    return estimate_of(mean, error, (double)means->count - 1);
}

/* A call that outlasts a tick has no clean windows, and its count includes the interrupts. */
void windows_describe(const struct windows *windows, bool follows_scheduler,
                      struct figures *figures)
{
    const bool clean_only = count_clean(windows) >= FEWEST_CLEAN_WINDOWS;
    g_auto(auto_values) counts = {0}, means = {0};
    gather(windows, clean_only, &counts, &means);
    values_sort(&counts);
    /* Interrupts and the scheduler's state can differ more between boots than within one. */
    const bool steady = clean_only && !follows_scheduler;
    const bool repeats = steady && counts.items[0] == counts.items[counts.count - 1];
    const struct estimate seen =
        repeats ? estimate_of(counts.items[0], 0, INFINITY) : mean_over_workers(&counts, &means);
    figures->instructions =
        steady ? seen : estimate_widened(seen, SCHEDULER_ERROR * seen.value, INFINITY);
    /* An instruction takes 1 ns of the guest's time. */
    figures->ns = figures->instructions;
    figures->dof = figures->instructions.dof;
    figures->batches = (double)windows->count;
    figures->workers = (double)means.count;
    figures->quiet_share = (double)count_clean(windows) / (double)windows->count;
}

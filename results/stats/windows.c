#include "results/stats/windows.h"

#include <gsl/gsl_statistics_double.h>

#include "results/stats/constants.h"
#include "results/stats/values.h"
#include "util/memory.h"

void windows_add(struct windows *windows, const struct sample *sample)
{
    *APPEND(windows->items, windows->count) = (struct counted_window){
        sample->work_ns, sample->elapsed_ns, sample->calls, sample->process, sample->preempted};
}

static size_t count_clean(const struct windows *windows)
{
    size_t clean = 0;
    for (size_t i = 0; i < windows->count; i++)
        clean += !windows->items[i].interrupted;
    return clean;
}

bool windows_count_clean_only(const struct windows *windows)
{
    return count_clean(windows) >= FEWEST_CLEAN_WINDOWS;
}

static double standard_error(const struct values *values)
{
    return gsl_stats_sd(values->items, 1, values->count) / sqrt((double)values->count);
}

/* Rare, long work falls into either loop by chance, and then their difference is mostly noise. */
static bool shows_overhead(const struct windows *windows, bool clean_only)
{
    g_auto(auto_values) overheads = {0};
    for (size_t i = 0; i < windows->count; i++)
        if (!clean_only || !windows->items[i].interrupted)
            values_add(&overheads, 2 * windows->items[i].once - windows->items[i].twice);
    return standard_error(&overheads) <= LOOP_OVERHEAD;
}

static double per_call(const struct counted_window *window, bool by_difference)
{
    return by_difference ? (window->twice - window->once) / window->calls
                         : (window->twice + window->once - 2 * LOOP_OVERHEAD) / 3 / window->calls;
}

/* The counts of the windows that are used, and the mean of those of each process. */
static void gather(const struct windows *windows, bool clean_only, bool by_difference,
                   struct values *counts, struct values *means)
{
    size_t first = 0;
    for (size_t i = 0; i < windows->count; i++) {
        const struct counted_window *window = &windows->items[i];
        if (!clean_only || !window->interrupted)
            values_add(counts, per_call(window, by_difference));
        const bool last = i + 1 == windows->count || window[1].process != window->process;
        if (last && counts->count > first) {
            values_add(means, gsl_stats_mean(counts->items + first, 1, counts->count - first));
            first = counts->count;
        }
    }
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
    const bool clean_only = windows_count_clean_only(windows);
    const bool by_difference = shows_overhead(windows, clean_only);
    g_auto(auto_values) counts = {0}, means = {0};
    gather(windows, clean_only, by_difference, &counts, &means);
    values_sort(&counts);
    const struct estimate mean = mean_over_workers(&counts, &means);
    /* Interrupts and the scheduler's state can differ more between boots than within one. */
    const double unseen = hypot(clean_only && !follows_scheduler ? 0 : SCHEDULER_ERROR * mean.value,
                                by_difference ? 0 : 2 * LOOP_OVERHEAD / 3 / windows->items->calls);
    const bool repeats = unseen == 0 && counts.items[0] == counts.items[counts.count - 1];
    figures->instructions = repeats ? estimate_of(counts.items[0], 0, INFINITY)
                                    : estimate_widened(mean, unseen, INFINITY);
    /* An instruction takes 1 ns of the guest's time. */
    figures->ns = figures->instructions;
    figures->dof = figures->instructions.dof;
    figures->batches = (double)windows->count;
    figures->workers = (double)means.count;
    figures->quiet_share = (double)count_clean(windows) / (double)windows->count;
}

#include "results/stats/costs.h"

#include "results/stats/values.h"
#include "util/memory.h"

typedef double reader(const struct sample *sample);

static double ns_per_call(const struct sample *sample)
{
    return sample->elapsed_ns / sample->calls;
}

static double cycles_per_call(const struct sample *sample)
{
    return ns_per_call(sample) / sample_cycle_ns(sample);
}

static reader *const per_call[UNIT_COUNT] = {ns_per_call, cycles_per_call};

static double start_of(const struct sample *sample)
{
    return sample->start_us;
}

/* One value for each sample. */
static struct values read_all(const struct samples *samples, reader *read)
{
    struct values values = {g_new(double, samples->count), samples->count};
    for (size_t i = 0; i < samples->count; i++)
        values.items[i] = read(samples->items[i]);
    return values;
}

static double median_of(const struct samples *samples, reader *read)
{
    g_auto(auto_values) values = read_all(samples, read);
    return values_median(&values);
}

double costs_median_cycles(const struct samples *samples)
{
    return median_of(samples, cycles_per_call);
}

struct time_blocks costs_cut_blocks(const struct samples *samples)
{
    struct time_blocks blocks;
    g_auto(auto_values) starts = read_all(samples, start_of);
    values_sort(&starts);
    for (size_t i = 0; i < G_N_ELEMENTS(blocks.start_us); i++)
        blocks.start_us[i] = values_quantile(&starts, (double)(i + 1) / TIME_BLOCKS);
    return blocks;
}

static uint32_t block_of(const struct time_blocks *blocks, const struct sample *sample)
{
    uint32_t block = 0;
    while (block < G_N_ELEMENTS(blocks->start_us) && sample->start_us >= blocks->start_us[block])
        block++;
    return block;
}

/* The batches of the worker that ran sample `first`; none past the end. */
static struct samples worker_at(const struct samples *samples, size_t first)
{
    size_t end = first;
    while (end < samples->count && samples->items[end]->process == samples->items[first]->process)
        end++;
    return (struct samples){end > first ? samples->items + first : NULL, end - first};
}

#define EACH_WORKER(worker, all)                                                                   \
    for (struct samples worker = worker_at(all, 0); (worker).count;                                \
         (worker) = worker_at(all, (size_t)((worker).items - (all)->items) + (worker).count))

size_t costs_count_workers(const struct samples *samples)
{
    size_t count = 0;
    EACH_WORKER (worker, samples)
        count++;
    return count;
}

/* A worker is one observation, whatever its number of batches: they share its memory layout. */
struct jackknife costs_typical(const struct time_blocks *blocks, const struct samples *samples,
                               enum unit unit)
{
    g_autofree struct observation *medians = NULL;
    size_t count = 0;
    EACH_WORKER (worker, samples)
        *APPEND(medians, count) = (struct observation){median_of(&worker, per_call[unit]),
                                                       block_of(blocks, *worker.items)};
    return jackknife_trimmed_mean(medians, count);
}

/* `values` has one for each sample; NAN leaves the sample out. */
static struct jackknife mean_of(const struct time_blocks *blocks, const struct samples *samples,
                                const double *values)
{
    g_autofree struct observation *batches = g_new(struct observation, samples->count);
    size_t count = 0;
    for (size_t i = 0; i < samples->count; i++)
        if (!isnan(values[i]))
            batches[count++] = (struct observation){values[i], block_of(blocks, samples->items[i])};
    return jackknife_mean(batches, count);
}

/* A row's batches all have the same number of calls, so they weigh the same. */
struct jackknife costs_mean(const struct time_blocks *blocks, const struct samples *samples,
                            enum unit unit)
{
    g_auto(auto_values) values = read_all(samples, per_call[unit]);
    return mean_of(blocks, samples, values.items);
}

void costs_describe(const struct samples *samples, struct figures *figures)
{
    g_auto(auto_values) values = read_all(samples, ns_per_call);
    values_sort(&values);
    figures->batches = (double)samples->count;
    figures->ns_min = values_quantile(&values, 0);
    figures->ns_p05 = values_quantile(&values, 0.05);
    figures->ns_p25 = values_quantile(&values, 0.25);
    figures->ns_all = values_quantile(&values, 0.5);
    figures->ns_p75 = values_quantile(&values, 0.75);
    figures->ns_p95 = values_quantile(&values, 0.95);
}

/* Adds to `lost` the percent by which each stalled reading exceeds the usual one, over `parts`. */
static void add_stalls(const struct samples *samples, reader *read, double factor, size_t parts,
                       double *lost)
{
    const double usual = median_of(samples, read);
    for (size_t i = 0; i < samples->count; i++) {
        const double ratio = read(samples->items[i]) / usual;
        if (samples->items[i]->preempted)
            lost[i] = NAN;
        else if (ratio > factor)
            lost[i] += 100 * (ratio - 1) / (double)parts;
    }
}

static double calls_of(const struct samples *worker)
{
    return (double)worker->count * worker->items[0]->calls;
}

/* Leaves out the workers that made too few calls to meet a stall that comes every so many. */
static struct samples of_long_workers(const struct samples *samples)
{
    double most = 0;
    EACH_WORKER (worker, samples)
        most = fmax(most, calls_of(&worker));
    struct samples kept = {0};
    EACH_WORKER (worker, samples)
        for (size_t i = 0; calls_of(&worker) >= fmin(most / 2, STALL_PERIOD) && i < worker.count;
             i++)
            *APPEND(kept.items, kept.count) = worker.items[i];
    return kept;
}

/* Blocks of whole workers: cutting one would make a periodic stall look like variance. */
static struct time_blocks blocks_of_workers(const struct samples *samples)
{
    g_auto(auto_values) starts = {0};
    EACH_WORKER (worker, samples)
        *APPEND(starts.items, starts.count) = start_of(*worker.items);
    struct time_blocks blocks;
    for (size_t i = 0; i < G_N_ELEMENTS(blocks.start_us); i++)
        blocks.start_us[i] =
            starts.count ? starts.items[(i + 1) * starts.count / TIME_BLOCKS] : NAN;
    return blocks;
}

struct jackknife costs_stalls_of_calls(const struct samples *samples)
{
    const struct samples of_long = of_long_workers(samples);
    const struct samples *used =
        costs_count_workers(&of_long) >= FEWEST_WORKERS ? &of_long : samples;
    g_autofree double *lost = g_new0(double, used->count);
    add_stalls(used, ns_per_call, STALL_FACTOR, 1, lost);
    const struct time_blocks blocks = blocks_of_workers(used);
    const struct jackknife stalls = mean_of(&blocks, used, lost);
    g_free(of_long.items);
    return stalls;
}

static double clock_after(const struct sample *sample)
{
    return sample->after.cycle_ns;
}

static double width_after(const struct sample *sample)
{
    return sample->after.width_ns;
}

static double window_after(const struct sample *sample)
{
    return sample->after.window_ns;
}

double costs_stalls_of_witnesses(const struct samples *samples)
{
    static reader *const witnesses[] = {clock_after, width_after, window_after};
    const double factor = 1 + WITNESSES_PER_BATCH * (STALL_FACTOR - 1);
    g_autofree double *lost = g_new0(double, samples->count);
    for (size_t i = 0; i < G_N_ELEMENTS(witnesses); i++)
        add_stalls(samples, witnesses[i], factor, G_N_ELEMENTS(witnesses), lost);
    return mean_of(&(struct time_blocks){0}, samples, lost).whole;
}

double costs_taken_share(const struct sample *samples, size_t count)
{
    double all_us = 0, taken_us = 0;
    for (size_t i = 1; i < count; i++) {
        const struct sample *sample = &samples[i - 1], *next = &samples[i];
        if (next->process != sample->process || next->cpu != sample->cpu)
            continue;
        all_us += next->start_us - sample->start_us;
        taken_us += sample->preempted * (next->start_us - sample->start_us);
    }
    return all_us > 0 ? taken_us / all_us : NAN;
}

double costs_clock_scatter(const struct samples *samples)
{
    /* The interquartile range of a normal distribution, in standard deviations. */
    static const double normal_range = 1.349;
    g_auto(auto_values) clocks = read_all(samples, sample_cycle_ns);
    values_sort(&clocks);
    const double range = values_quantile(&clocks, 0.75) - values_quantile(&clocks, 0.25);
    return range / normal_range / values_quantile(&clocks, 0.5);
}

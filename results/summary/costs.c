#include "results/summary/costs.h"

#include <stdlib.h>

#include "results/stats/constants.h"
#include "util/memory.h"

/* Witnesses are a sixth as long as batches, so the same stall lengthens them six times as much. */
static const double stalled_witness_factor = 1 + 6 * (STALL_FACTOR - 1);
static const double lasting_calls = 5000;
/* Of a normal distribution, in standard deviations. */
static const double interquartile_range = 1.349;

typedef double (*reading)(const struct sample *sample);

static double ns_per_call(const struct sample *sample)
{
    return sample->elapsed_ns / sample->calls;
}

static double cycles_per_call(const struct sample *sample)
{
    return ns_per_call(sample) / cycle_ns(sample);
}

static const reading per_call[UNIT_COUNT] = {ns_per_call, cycles_per_call};

static double start_of(const struct sample *sample)
{
    return sample->start_us;
}

static double *read_all(const struct samples *samples, reading read)
{
    double *values = g_malloc0_n(samples->count, sizeof *values);
    for (size_t i = 0; i < samples->count; i++)
        values[i] = read(samples->items[i]);
    return values;
}

static double median_reading(const struct samples *samples, reading read)
{
    double *values = read_all(samples, read);
    const double middle = median(values, samples->count);
    free(values);
    return middle;
}

double median_cycles(const struct samples *samples)
{
    return median_reading(samples, cycles_per_call);
}

struct blocks cut_blocks(const struct samples *samples)
{
    struct blocks blocks;
    double *starts = read_all(samples, start_of);
    sort_values(starts, samples->count);
    for (size_t i = 0; i < G_N_ELEMENTS(blocks.start_us); i++)
        blocks.start_us[i] = quantile(starts, samples->count, (double)(i + 1) / TIME_BLOCKS);
    free(starts);
    return blocks;
}

static uint32_t block_of(const struct blocks *blocks, const struct sample *sample)
{
    uint32_t block = 0;
    while (block < G_N_ELEMENTS(blocks->start_us) && sample->start_us >= blocks->start_us[block])
        block++;
    return block;
}

static size_t end_of_worker(const struct samples *samples, size_t first)
{
    size_t end = first;
    while (end < samples->count && samples->items[end]->process == samples->items[first]->process)
        end++;
    return end;
}

size_t count_workers(const struct samples *samples)
{
    size_t workers = 0;
    for (size_t first = 0; first < samples->count; first = end_of_worker(samples, first))
        workers++;
    return workers;
}

static double calls_of(const struct samples *samples, size_t first, size_t end)
{
    return (double)(end - first) * samples->items[first]->calls;
}

struct samples of_lasting_workers(const struct samples *samples)
{
    double most = 0;
    for (size_t first = 0, end; first < samples->count; first = end) {
        end = end_of_worker(samples, first);
        most = fmax(most, calls_of(samples, first, end));
    }
    struct samples lasting = {0};
    for (size_t first = 0, end; first < samples->count; first = end) {
        end = end_of_worker(samples, first);
        if (calls_of(samples, first, end) < fmin(most / 2, lasting_calls))
            continue;
        for (size_t i = first; i < end; i++)
            *APPEND(lasting.items, lasting.count) = samples->items[i];
    }
    return lasting;
}

/* A worker is one observation, whatever its number of batches: they share its memory layout. */
struct jackknife typical_cost(const struct blocks *blocks, const struct samples *samples,
                              enum unit unit)
{
    struct observation *medians = g_malloc0_n(samples->count, sizeof *medians);
    double *values = read_all(samples, per_call[unit]);
    size_t workers = 0;
    for (size_t first = 0, end; first < samples->count; first = end) {
        end = end_of_worker(samples, first);
        medians[workers++] = (struct observation){median(values + first, end - first),
                                                  block_of(blocks, samples->items[first])};
    }
    const struct jackknife cost = trimmed_mean(medians, workers);
    free(medians);
    free(values);
    return cost;
}

/* Frees `values`, which has one per sample; NAN leaves a sample out. */
static struct jackknife mean_of(const struct blocks *blocks, const struct samples *samples,
                                double *values)
{
    struct observation *batches = g_malloc0_n(samples->count, sizeof *batches);
    size_t count = 0;
    for (size_t i = 0; i < samples->count; i++)
        if (!isnan(values[i]))
            batches[count++] = (struct observation){values[i], block_of(blocks, samples->items[i])};
    const struct jackknife mean = plain_mean(batches, count);
    free(batches);
    free(values);
    return mean;
}

/* A row's batches all have the same number of calls, so they weigh the same. */
struct jackknife mean_cost(const struct blocks *blocks, const struct samples *samples,
                           enum unit unit)
{
    return mean_of(blocks, samples, read_all(samples, per_call[unit]));
}

/* Adds to `lost` the percent by which each stalled reading exceeds the usual one, over `parts`. */
static void add_stalls(const struct samples *samples, reading read, double factor, size_t parts,
                       double *lost)
{
    const double usual = median_reading(samples, read);
    for (size_t i = 0; i < samples->count; i++) {
        const double ratio = read(samples->items[i]) / usual;
        if (samples->items[i]->preempted)
            lost[i] = NAN;
        else if (ratio > factor)
            lost[i] += 100 * (ratio - 1) / (double)parts;
    }
}

/* A worker stays whole: it meets a stall that comes by count as often as the next worker does. */
static struct blocks blocks_of_workers(const struct samples *samples)
{
    struct samples firsts = {0};
    for (size_t first = 0; first < samples->count; first = end_of_worker(samples, first))
        *APPEND(firsts.items, firsts.count) = samples->items[first];
    struct blocks blocks;
    for (size_t i = 0; i < G_N_ELEMENTS(blocks.start_us); i++)
        blocks.start_us[i] =
            firsts.count ? firsts.items[(i + 1) * firsts.count / TIME_BLOCKS]->start_us : NAN;
    free(firsts.items);
    return blocks;
}

struct jackknife stalls_of_calls(const struct samples *samples)
{
    double *lost = g_malloc0_n(samples->count, sizeof *lost);
    add_stalls(samples, ns_per_call, STALL_FACTOR, 1, lost);
    const struct blocks blocks = blocks_of_workers(samples);
    return mean_of(&blocks, samples, lost);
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

double stalls_of_witnesses(const struct samples *samples)
{
    static const reading witnesses[] = {clock_after, width_after, window_after};
    double *lost = g_malloc0_n(samples->count, sizeof *lost);
    for (size_t i = 0; i < G_N_ELEMENTS(witnesses); i++)
        add_stalls(samples, witnesses[i], stalled_witness_factor, G_N_ELEMENTS(witnesses), lost);
    return mean_of(&(struct blocks){0}, samples, lost).whole;
}

double taken_share(const struct result *result)
{
    double all_us = 0, taken_us = 0;
    for (size_t i = 1; i < result->sample_count; i++) {
        const struct sample *sample = &result->samples[i - 1], *next = &result->samples[i];
        if (next->process != sample->process || next->cpu != sample->cpu)
            continue;
        all_us += next->start_us - sample->start_us;
        taken_us += sample->preempted * (next->start_us - sample->start_us);
    }
    return all_us > 0 ? taken_us / all_us : NAN;
}

double clock_wander(const struct samples *samples)
{
    const size_t count = samples->count;
    double *clocks = read_all(samples, cycle_ns);
    sort_values(clocks, count);
    const double range = quantile(clocks, count, 0.75) - quantile(clocks, count, 0.25);
    const double wander = range / interquartile_range / quantile(clocks, count, 0.5);
    free(clocks);
    return wander;
}

void describe_batches(const struct samples *samples, struct figures *figures)
{
    double *values = read_all(samples, ns_per_call);
    sort_values(values, samples->count);
    figures->batches = (double)samples->count;
    figures->ns_min = quantile(values, samples->count, 0);
    figures->ns_p05 = quantile(values, samples->count, 0.05);
    figures->ns_p25 = quantile(values, samples->count, 0.25);
    figures->ns_all = quantile(values, samples->count, 0.5);
    figures->ns_p75 = quantile(values, samples->count, 0.75);
    figures->ns_p95 = quantile(values, samples->count, 0.95);
    free(values);
}

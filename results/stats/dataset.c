#include "results/stats/dataset.h"

#include "util/memory.h"

static void add_samples(struct samples *to, const struct samples *from)
{
    for (size_t i = 0; i < from->count; i++)
        *APPEND(to->items, to->count) = from->items[i];
}

static void sort_into_series(struct dataset *dataset)
{
    dataset->witnessed = true;
    for (size_t i = 0; i < dataset->sample_count; i++) {
        const struct sample *sample = &dataset->samples[i];
        struct samples *of_row = &dataset->series[sample->row].samples[ALL_BATCHES];
        *APPEND(of_row->items, of_row->count) = sample;
        dataset->background.duration_us = fmax(dataset->background.duration_us, sample->start_us);
        dataset->witnessed &= sample->before.cycle_ns > 0 && sample->after.cycle_ns > 0;
    }
    dataset->has_cycles &= dataset->witnessed;
}

static void apply_gate(struct series *series, const struct gate *gate)
{
    const struct samples *all = &series->samples[ALL_BATCHES];
    struct samples *quiet = &series->samples[QUIET_BATCHES];
    series->gate = *gate;
    for (size_t i = 0; i < all->count; i++)
        if (gate_passes(gate, all->items[i]))
            *APPEND(quiet->items, quiet->count) = all->items[i];
}

/*
 * Whether the batches that pass the gate cost more than the rest. That happens beside a sibling
 * that mostly waits for memory, which slows the calls and hardly slows the witnesses.
 */
static bool gate_is_inverted(const struct series *first, const struct series *end)
{
    size_t judged = 0, dearer = 0;
    for (const struct series *series = first; series < end; series++) {
        const struct samples *quiet = &series->samples[QUIET_BATCHES];
        judged += quiet->count > 0;
        dearer += costs_median_cycles(quiet) >
                  (1 + INVERTED_EXCESS) * costs_median_cycles(&series->samples[ALL_BATCHES]);
    }
    return (double)dearer > INVERTED_ROWS * (double)judged;
}

/* Rows that shared workers share one gate. */
static void gate_together(const struct dataset *dataset, struct series *first,
                          const struct series *end)
{
    struct samples all = {0};
    for (const struct series *series = first; series < end; series++)
        add_samples(&all, &series->samples[ALL_BATCHES]);
    struct gate gate = {dataset->samples, dataset->samples + dataset->sample_count,
                        dataset->free_width_limit, .sibling_wanted = first->sibling_wanted};
    gate_calibrate(&gate, &all);
    g_free(all.items);
    for (struct series *series = first; series < end; series++)
        apply_gate(series, &gate);
    if (gate_is_inverted(first, end))
        for (struct series *series = first; series < end; series++)
            series->samples[QUIET_BATCHES].count = 0;
}

/* All rows share the blocks of time, so that two of them can be paired block by block. */
static void describe_run(struct dataset *dataset)
{
    struct samples all = {0}, quiet = {0};
    for (const struct series *series = dataset->series; series < dataset->series + dataset->count;
         series++) {
        add_samples(&all, &series->samples[ALL_BATCHES]);
        if (!series->gate.sibling_wanted)
            add_samples(&quiet, &series->samples[QUIET_BATCHES]);
    }
    dataset->blocks[ALL_BATCHES] = costs_cut_blocks(&all);
    dataset->blocks[QUIET_BATCHES] =
        quiet.count ? costs_cut_blocks(&quiet) : dataset->blocks[ALL_BATCHES];
    if (dataset->witnessed) {
        dataset->taken_share = costs_taken_share(dataset->samples, dataset->sample_count);
        dataset->background.stall_pct = costs_stalls_of_witnesses(&all);
        dataset->background.clock_scatter = costs_clock_scatter(&all);
        /* The quiet batches get their own: a sibling's wide vectors slow only the others' clock. */
        dataset->background.quiet_clock_scatter = costs_clock_scatter(quiet.count ? &quiet : &all);
    }
    g_free(all.items);
    g_free(quiet.items);
}

static enum unit best_unit(const struct dataset *dataset)
{
    return dataset->has_cycles ? UNIT_CYCLES : UNIT_NS;
}

static enum batch_choice choice_of(const struct series *series)
{
    return series->quality == QUALITY_QUIET ? QUIET_BATCHES : ALL_BATCHES;
}

/* A cost is never negative, however wide its interval. */
static struct estimate not_negative(struct estimate cost)
{
    cost.lo = cost.lo < 0 ? 0 : cost.lo;
    return cost;
}

static void estimate_costs(const struct dataset *dataset, const struct series *series,
                           enum unit unit)
{
    struct figures *figures = series->figures;
    const enum batch_choice choice = choice_of(series);
    const struct jackknife *typical = &series->typical[choice][unit];
    const struct jackknife mean =
        costs_mean(&dataset->blocks[choice], &series->samples[choice], unit);
    const double share =
        !dataset->witnessed
            ? 0
            : allowance_of_typical(&dataset->background, figures, series->in_user_space,
                                   series->quality == QUALITY_NOISY, typical, unit);
    const double mean_share = hypot(share, allowance_of_mean(&dataset->background));
    const struct estimate cost = not_negative(jackknife_estimate(typical, share * typical->whole));
    *(unit == UNIT_NS ? &figures->ns : &figures->cycles) = cost;
    *(unit == UNIT_NS ? &figures->ns_mean : &figures->cycles_mean) =
        not_negative(jackknife_estimate(&mean, mean_share * typical->whole));
    figures->dof = cost.dof;
}

/* From all batches: a stall shows in a disturbed one too, and the undisturbed ones are too few. */
static struct estimate estimate_stalls(const struct dataset *dataset, const struct series *series)
{
    const struct samples *all = &series->samples[ALL_BATCHES];
    struct samples predicted = {0};
    for (size_t i = 0; i < all->count; i++)
        if (series->figures->ns_all > UNPREDICTED_CALL_NS ||
            !gate_lost_prediction(&series->gate, all->items[i]))
            *APPEND(predicted.items, predicted.count) = all->items[i];
    const struct jackknife own = costs_stalls_of_calls(&predicted);
    g_free(predicted.items);
    const struct estimate lost =
        jackknife_estimate(&own, 100 * allowance_of_mean(&dataset->background));
    return estimate_of(lost.value - dataset->background.stall_pct, lost.error, lost.dof);
}

static void judge_quality(const struct dataset *dataset, struct series *series)
{
    struct figures *figures = series->figures;
    const struct samples *quiet = &series->samples[QUIET_BATCHES];
    const bool enough = costs_count_workers(quiet) >= FEWEST_WORKERS &&
                        jackknife_blocks(&series->typical[QUIET_BATCHES][UNIT_NS]) >= FEWEST_BLOCKS;
    series->quality = enough ? QUALITY_QUIET : QUALITY_NOISY;
    figures->taken_share = dataset->taken_share;
    figures->quiet_share = (double)quiet->count / figures->batches;
    if (dataset->has_cycles && !series->gate.sibling_wanted) {
        figures->width_floor = series->gate.width_floor;
        figures->window_floor = series->gate.window_floor;
    }
}

static void estimate_adaptive(const struct dataset *dataset, struct series *series)
{
    for (enum batch_choice choice = 0; choice < BATCH_CHOICES; choice++)
        for (enum unit unit = UNIT_NS; unit <= best_unit(dataset); unit++)
            series->typical[choice][unit] =
                costs_typical(&dataset->blocks[choice], &series->samples[choice], unit);
    if (dataset->witnessed) {
        judge_quality(dataset, series);
        series->figures->stall_pct = estimate_stalls(dataset, series);
    }
    for (enum unit unit = UNIT_NS; unit <= best_unit(dataset); unit++)
        estimate_costs(dataset, series, unit);
}

static void estimate_series(const struct dataset *dataset, struct series *series)
{
    struct figures *figures = series->figures;
    const struct samples *all = &series->samples[ALL_BATCHES];
    costs_describe(all, figures);
    if (dataset->fixed) {
        series->quality = QUALITY_FIXED;
        figures->ns.value = figures->ns_min;
        figures->ns_mean.value = costs_mean(&dataset->blocks[ALL_BATCHES], all, UNIT_NS).whole;
    } else {
        estimate_adaptive(dataset, series);
    }
    if (dataset->emulated)
        series->quality = QUALITY_EMULATED;
    figures->calls_per_s = series->threads * 1e9 / figures->ns.value;
}

void dataset_estimate(struct dataset *dataset)
{
    if (!dataset->sample_count)
        return;
    sort_into_series(dataset);
    struct series *const last = dataset->series + dataset->count;
    for (struct series *first = dataset->series, *end; first < last; first = end) {
        for (end = first + 1; end < last && end->shares_workers;)
            end++;
        gate_together(dataset, first, end);
    }
    describe_run(dataset);
    for (struct series *series = dataset->series; series < last; series++)
        if (series->ok && series->samples[ALL_BATCHES].count)
            estimate_series(dataset, series);
}

static struct estimate paired(const struct jackknife *with, const struct jackknife *without,
                              bool percent)
{
    const struct jackknife difference = jackknife_paired(with, without, percent);
    return jackknife_estimate(&difference, WITNESS_ERROR * (percent ? 100 : without->whole));
}

struct added dataset_paired(const struct dataset *dataset, const struct series *series,
                            const struct series *reference)
{
    const struct figures *own = series->figures, *base = reference->figures;
    const double ns = own->ns.value - base->ns.value;
    struct added added = {estimate_bare(ns), estimate_bare(NAN),
                          estimate_bare(100 * ns / base->ns.value), own->ns_all - base->ns_all};
    if (dataset->fixed)
        return added;
    /* If only one is noisy, both use all their batches; else the sibling's cost would be added. */
    const enum batch_choice choice =
        choice_of(series) == choice_of(reference) ? choice_of(series) : ALL_BATCHES;
    const struct jackknife *with = series->typical[choice], *without = reference->typical[choice];
    added.ns = paired(&with[UNIT_NS], &without[UNIT_NS], false);
    added.pct = paired(&with[best_unit(dataset)], &without[best_unit(dataset)], true);
    if (dataset->has_cycles)
        added.cycles = paired(&with[UNIT_CYCLES], &without[UNIT_CYCLES], false);
    return added;
}

void dataset_free(struct dataset *dataset)
{
    for (size_t i = 0; i < dataset->count; i++)
        for (enum batch_choice choice = 0; choice < BATCH_CHOICES; choice++)
            g_free(dataset->series[i].samples[choice].items);
    g_free(dataset->series);
}

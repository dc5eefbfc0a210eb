#include "results/summary.h"

#include <stdlib.h>

#include "results/gate.h"
#include "results/latency.h"
#include "results/stats.h"
#include "util/text.h"

/* With fewer undisturbed workers or blocks of time than this, a row is noisy. */
enum { FEWEST_QUIET_WORKERS = 8, FEWEST_QUIET_DOF = 3 };

enum unit { UNIT_NS, UNIT_CYCLES, UNIT_COUNT };

/* A row while it is being summarized. */
struct row_work {
    struct samples all;
    struct gate gate;
    struct jackknife typical[UNIT_COUNT];
};

struct summary {
    struct result *result;
    struct row_work *rows;
    double first_us, last_us;
    bool has_cycles;
};

static double per_call(const struct sample *sample, enum unit unit)
{
    const double ns = sample->elapsed_ns / sample->calls;
    return unit == UNIT_CYCLES ? ns / cycle_ns(sample) : ns;
}

static uint32_t block_of(const struct summary *summary, const struct sample *sample)
{
    return (uint32_t)((sample->start_us - summary->first_us) /
                      (summary->last_us - summary->first_us + 1) * TIME_BLOCKS);
}

/* A worker is one observation, whatever its number of batches: they share its memory layout. */
static struct jackknife typical_cost(const struct summary *summary, const struct samples *samples,
                                     enum unit unit, size_t *workers)
{
    struct observation *medians = xcalloc(samples->count, sizeof *medians);
    double *values = xcalloc(samples->count, sizeof *values);
    *workers = 0;
    for (size_t first = 0, end = 0; first < samples->count; first = end) {
        for (;
             end < samples->count && samples->items[end]->process == samples->items[first]->process;
             end++)
            values[end] = per_call(samples->items[end], unit);
        medians[(*workers)++] = (struct observation){median(values + first, end - first), 1,
                                                     block_of(summary, samples->items[first])};
    }
    const struct jackknife cost = trimmed_mean(medians, *workers);
    free(medians);
    free(values);
    return cost;
}

static struct jackknife mean_cost(const struct summary *summary, const struct samples *samples,
                                  enum unit unit)
{
    struct observation *batches = xcalloc(samples->count, sizeof *batches);
    for (size_t i = 0; i < samples->count; i++) {
        const struct sample *sample = samples->items[i];
        batches[i] =
            (struct observation){per_call(sample, unit), sample->calls, block_of(summary, sample)};
    }
    const struct jackknife cost = weighted_mean(batches, samples->count);
    free(batches);
    return cost;
}

/* A cost is never negative, however wide its interval. */
static struct estimate cost_interval(const struct jackknife *cost, double unseen_share)
{
    struct estimate interval = jackknife_interval(cost, unseen_share * cost->whole);
    interval.lo = interval.lo < 0 ? 0 : interval.lo;
    return interval;
}

static void describe_all_batches(const struct samples *samples, struct figures *figures)
{
    double *values = xcalloc(samples->count, sizeof *values);
    for (size_t i = 0; i < samples->count; i++)
        values[i] = per_call(samples->items[i], UNIT_NS);
    figures->batches = (double)samples->count;
    figures->ns_min = quantile(values, samples->count, 0);
    figures->ns_p05 = quantile(values, samples->count, 0.05);
    figures->ns_p25 = quantile(values, samples->count, 0.25);
    figures->ns_all = quantile(values, samples->count, 0.5);
    figures->ns_p75 = quantile(values, samples->count, 0.75);
    figures->ns_p95 = quantile(values, samples->count, 0.95);
    free(values);
}

/* Returns whether the samples were enough to stand on. */
static bool estimate_costs(const struct summary *summary, const struct samples *samples,
                           bool with_cycles, struct row_work *work, struct figures *figures)
{
    struct estimate *const typical[] = {&figures->ns, &figures->cycles};
    struct estimate *const mean[] = {&figures->ns_mean, &figures->cycles_mean};
    size_t workers = 0;
    for (enum unit unit = UNIT_NS; unit < (with_cycles ? UNIT_COUNT : UNIT_CYCLES); unit++) {
        work->typical[unit] = typical_cost(summary, samples, unit, &workers);
        const struct jackknife untrimmed = mean_cost(summary, samples, unit);
        *typical[unit] = cost_interval(&work->typical[unit], 0);
        *mean[unit] = cost_interval(&untrimmed, 0);
    }
    figures->dof = jackknife_dof(&work->typical[UNIT_NS]);
    return workers >= FEWEST_QUIET_WORKERS && figures->dof >= FEWEST_QUIET_DOF;
}

static void summarize_witnessed(const struct summary *summary, struct row_work *work,
                                struct row *row)
{
    struct samples quiet = {0};
    for (size_t i = 0; i < work->all.count; i++)
        if (is_undisturbed(&work->gate, work->all.items[i]))
            *APPEND(quiet.items, quiet.count) = work->all.items[i];
    row->figures.quiet_share = (double)quiet.count / (double)work->all.count;
    row->figures.width_floor =
        summary->has_cycles && !work->gate.sibling_wanted ? work->gate.width_floor : NAN;
    row->quality = estimate_costs(summary, &quiet, summary->has_cycles, work, &row->figures)
                       ? QUALITY_QUIET
                       : QUALITY_NOISY;
    if (row->quality == QUALITY_NOISY)
        estimate_costs(summary, &work->all, summary->has_cycles, work, &row->figures);
    free(quiet.items);
}

static void summarize_row(const struct summary *summary, struct row_work *work, struct row *row)
{
    const bool fixed = equal(meta_get(summary->result, "method"), "fixed");
    const bool emulated = equal(meta_get(summary->result, "emulated"), "yes");
    describe_all_batches(&work->all, &row->figures);
    if (fixed) {
        row->figures.ns.value = row->figures.ns_min;
        row->figures.ns_mean.value = mean_cost(summary, &work->all, UNIT_NS).whole;
    } else if (emulated) {
        estimate_costs(summary, &work->all, false, work, &row->figures);
    } else {
        summarize_witnessed(summary, work, row);
    }
    if (fixed || emulated)
        row->quality = emulated ? QUALITY_EMULATED : QUALITY_FIXED;
    row->figures.calls_per_s = row->key.threads * 1e9 / row->figures.ns.value;
}

static void price_condition(const struct summary *summary, size_t index)
{
    struct row *row = &summary->result->rows[index];
    struct row_key key = row->key;
    key.condition = (char *)"plain";
    const struct row *plain = result_find_row(summary->result, &key);
    if (!plain || plain == row || plain->quality == QUALITY_NONE)
        return;
    struct figures *figures = &row->figures;
    figures->added_ns_all = figures->ns_all - plain->figures.ns_all;
    if (!known(figures->dof) || !known(plain->figures.dof)) {
        figures->added_ns.value = figures->ns.value - plain->figures.ns.value;
        figures->added_pct.value = 100 * figures->added_ns.value / plain->figures.ns.value;
        return;
    }
    const struct jackknife *with = summary->rows[index].typical;
    const struct jackknife *without = summary->rows[plain - summary->result->rows].typical;
    const enum unit best = known(figures->cycles.value) ? UNIT_CYCLES : UNIT_NS;
    const struct jackknife ns = paired_difference(&with[UNIT_NS], &without[UNIT_NS], false);
    const struct jackknife cycles = paired_difference(&with[best], &without[best], false);
    const struct jackknife percent = paired_difference(&with[best], &without[best], true);
    figures->added_ns = jackknife_interval(&ns, 0);
    figures->added_pct = jackknife_interval(&percent, 0);
    if (best == UNIT_CYCLES)
        figures->added_cycles = jackknife_interval(&cycles, 0);
}

static void sort_samples_into_rows(struct summary *summary)
{
    const struct result *result = summary->result;
    for (size_t i = 0; i < result->sample_count; i++) {
        const struct sample *sample = &result->samples[i];
        struct samples *of_row = &summary->rows[sample->row].all;
        *APPEND(of_row->items, of_row->count) = sample;
        summary->first_us = fmin(summary->first_us, sample->start_us);
        summary->last_us = fmax(summary->last_us, sample->start_us);
    }
}

static bool share_workers(const struct row_key *a, const struct row_key *b)
{
    return equal(a->condition, b->condition) && equal(a->worker, b->worker) &&
           equal(a->cpu, b->cpu) && a->threads == b->threads;
}

/* Rows that shared workers are neighbours in the result, and share a gate. */
static void find_gates(struct summary *summary)
{
    const struct result *result = summary->result;
    for (size_t first = 0, end = 0; first < result->row_count; first = end) {
        const struct row_key *key = &result->rows[first].key;
        struct samples pooled = {0};
        for (; end < result->row_count && share_workers(&result->rows[end].key, key); end++)
            for (size_t i = 0; i < summary->rows[end].all.count; i++)
                *APPEND(pooled.items, pooled.count) = summary->rows[end].all.items[i];
        const struct gate gate =
            find_gate(&pooled, key->threads > 1 || strstr(key->condition, "smt-busy"));
        for (size_t i = first; i < end; i++)
            summary->rows[i].gate = gate;
        free(pooled.items);
    }
}

void summarize(struct result *result)
{
    struct summary summary = {result, xcalloc(result->row_count, sizeof *summary.rows), INFINITY, 0,
                              *meta_get(result, "cycles.source") != '\0'};
    sort_samples_into_rows(&summary);
    find_gates(&summary);
    for (size_t i = 0; i < result->row_count; i++) {
        row_forget_figures(&result->rows[i]);
        if (result->rows[i].status == STATUS_OK && summary.rows[i].all.count)
            summarize_row(&summary, &summary.rows[i], &result->rows[i]);
    }
    for (size_t i = 0; i < result->row_count; i++)
        if (result->rows[i].quality != QUALITY_NONE &&
            !equal(result->rows[i].key.condition, "plain"))
            price_condition(&summary, i);
    summarize_latencies(result);
    for (size_t i = 0; i < result->row_count; i++)
        free(summary.rows[i].all.items);
    free(summary.rows);
}

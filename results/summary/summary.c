#include "results/summary/summary.h"

#include <stdlib.h>

#include "results/summary/costs.h"
#include "results/summary/latency.h"
#include "util/text.h"

/* With fewer undisturbed workers or blocks of time than this, a row is noisy. */
enum { FEWEST_QUIET_WORKERS = 5, FEWEST_QUIET_BLOCKS = 3 };

/*
 * Standard errors, as shares of the cost, for what one run cannot see. A guest's system calls cost
 * a little more or less on each of the host's threads, where it stays for about a second; the
 * cheapest calls move between a few steps likewise; and all else has the witnesses' own error.
 */
static const double guest_entry_error = 0.011, tiny_call_error = 0.015, witness_error = 0.0005;
static const double noisy_error = 0.02;
static const double state_lifetime_us = 500000, tiny_call_ns = 15;
/* The machine's own stalls enter a mean, and differ from run to run by about this share of them. */
static const double background_error = 0.33;

enum choice { QUIET_BATCHES, ALL_BATCHES, CHOICES };

/* A row while it is being summarized. */
struct row_work {
    struct samples samples[CHOICES];
    struct gate gate;
    struct jackknife typical[CHOICES][UNIT_COUNT];
};

struct summary {
    struct result *result;
    struct row_work *rows;
    struct blocks blocks[CHOICES];
    struct jackknife background; /* the stalls that any code met */
    double duration_us, clock_wander;
    bool witnessed;
    enum unit last_unit;
};

static void add_samples(struct samples *to, const struct samples *from)
{
    for (size_t i = 0; i < from->count; i++)
        *APPEND(to->items, to->count) = from->items[i];
}

static bool share_workers(const struct row_key *a, const struct row_key *b)
{
    return equal(a->condition, b->condition) && equal(a->worker, b->worker) &&
           equal(a->cpu, b->cpu) && a->threads == b->threads;
}

static void apply_gate(struct row_work *work, const struct gate *gate)
{
    const struct samples *all = &work->samples[ALL_BATCHES];
    struct samples *quiet = &work->samples[QUIET_BATCHES];
    work->gate = *gate;
    for (size_t i = 0; i < all->count; i++)
        if (is_undisturbed(gate, all->items[i]))
            *APPEND(quiet->items, quiet->count) = all->items[i];
}

/* Rows that shared workers are neighbours in the result, and share a gate. */
static void gate_rows(struct summary *summary)
{
    const struct result *result = summary->result;
    for (size_t first = 0, end = 0; first < result->row_count; first = end) {
        const struct row_key *key = &result->rows[first].key;
        struct samples pooled = {0};
        for (; end < result->row_count && share_workers(&result->rows[end].key, key); end++)
            add_samples(&pooled, &summary->rows[end].samples[ALL_BATCHES]);
        const struct gate gate =
            find_gate(&pooled, key->threads > 1 || strstr(key->condition, "smt-busy"));
        for (size_t i = first; i < end; i++)
            apply_gate(&summary->rows[i], &gate);
        free(pooled.items);
    }
}

/* All rows share the blocks, so that two of them can be compared block by block. */
static void survey_run(struct summary *summary)
{
    struct samples all = {0}, quiet = {0};
    for (const struct row_work *work = summary->rows;
         work < summary->rows + summary->result->row_count; work++) {
        add_samples(&all, &work->samples[ALL_BATCHES]);
        if (!work->gate.sibling_wanted)
            add_samples(&quiet, &work->samples[QUIET_BATCHES]);
    }
    summary->blocks[ALL_BATCHES] = cut_blocks(&all);
    summary->blocks[QUIET_BATCHES] =
        quiet.count ? cut_blocks(&quiet) : summary->blocks[ALL_BATCHES];
    if (summary->witnessed) {
        summary->background = stalls_of_witnesses(&summary->blocks[ALL_BATCHES], &all);
        summary->clock_wander = clock_wander(&all);
    }
    free(all.items);
    free(quiet.items);
}

static double unseen_error(const struct summary *summary, const struct row *row, enum unit unit)
{
    if (!summary->witnessed)
        return 0;
    const bool guest_entry = row->entry != ENTRY_USER && *meta_get(summary->result, "hypervisor");
    const double by_state = guest_entry                          ? guest_entry_error
                            : row->figures.ns_all < tiny_call_ns ? tiny_call_error
                                                                 : 0;
    const double states_seen =
        1 + row->figures.quiet_share * summary->duration_us / state_lifetime_us;
    const double by_noise = row->quality == QUALITY_NOISY ? noisy_error : witness_error;
    /* Between runs the clock moves at least as far as it did within this one. */
    const double by_clock = unit == UNIT_NS ? summary->clock_wander : 0;
    return sqrt(by_state * by_state / states_seen + by_noise * by_noise + by_clock * by_clock);
}

static enum choice choice_of(const struct row *row)
{
    return row->quality == QUALITY_QUIET ? QUIET_BATCHES : ALL_BATCHES;
}

/* A cost is never negative, however wide its interval. */
static struct estimate not_negative(struct estimate cost)
{
    cost.lo = cost.lo < 0 ? 0 : cost.lo;
    return cost;
}

static void estimate_costs(const struct summary *summary, const struct row_work *work,
                           struct row *row)
{
    struct figures *figures = &row->figures;
    struct estimate *const typicals[] = {&figures->ns, &figures->cycles};
    struct estimate *const means[] = {&figures->ns_mean, &figures->cycles_mean};
    const enum choice choice = choice_of(row);
    const double by_background = background_error * summary->background.whole / 100;
    for (enum unit unit = UNIT_NS; unit <= summary->last_unit; unit++) {
        const struct jackknife *typical = &work->typical[choice][unit];
        const struct jackknife mean =
            mean_cost(&summary->blocks[choice], &work->samples[choice], unit);
        const double unseen = unseen_error(summary, row, unit);
        *typicals[unit] = not_negative(jackknife_interval(typical, unseen * typical->whole));
        *means[unit] = not_negative(jackknife_interval(
            &mean, sqrt(unseen * unseen + by_background * by_background) * typical->whole));
        figures->dof = jackknife_dof(typical, unseen * typical->whole);
    }
}

/* A stall is plain in any batch, and too rare to be looked for in the undisturbed ones alone. */
static void estimate_stalls(const struct summary *summary, const struct row_work *work,
                            struct figures *figures)
{
    const struct jackknife own =
        stalls_of_calls(&summary->blocks[ALL_BATCHES], &work->samples[ALL_BATCHES]);
    const struct jackknife beyond = paired_difference(&own, &summary->background, false);
    figures->stall_pct = jackknife_interval(&beyond, 0);
}

static void judge_quality(const struct summary *summary, const struct row_work *work,
                          struct row *row)
{
    const struct samples *quiet = &work->samples[QUIET_BATCHES];
    const bool enough =
        count_workers(quiet) >= FEWEST_QUIET_WORKERS &&
        jackknife_blocks(&work->typical[QUIET_BATCHES][UNIT_NS]) >= FEWEST_QUIET_BLOCKS;
    row->quality = enough ? QUALITY_QUIET : QUALITY_NOISY;
    row->figures.quiet_share = (double)quiet->count / row->figures.batches;
    if (summary->last_unit == UNIT_CYCLES && !work->gate.sibling_wanted)
        row->figures.width_floor = work->gate.width_floor;
}

static void summarize_adaptive(const struct summary *summary, struct row_work *work,
                               struct row *row)
{
    for (enum choice choice = 0; choice < CHOICES; choice++)
        for (enum unit unit = UNIT_NS; unit <= summary->last_unit; unit++)
            work->typical[choice][unit] =
                typical_cost(&summary->blocks[choice], &work->samples[choice], unit);
    if (summary->witnessed) {
        judge_quality(summary, work, row);
        estimate_stalls(summary, work, &row->figures);
    }
    estimate_costs(summary, work, row);
}

static void summarize_row(const struct summary *summary, struct row_work *work, struct row *row)
{
    const struct samples *all = &work->samples[ALL_BATCHES];
    describe_batches(all, &row->figures);
    if (equal(meta_get(summary->result, "method"), "fixed")) {
        row->quality = QUALITY_FIXED;
        row->figures.ns.value = row->figures.ns_min;
        row->figures.ns_mean.value = mean_cost(&summary->blocks[ALL_BATCHES], all, UNIT_NS).whole;
    } else {
        summarize_adaptive(summary, work, row);
    }
    if (equal(meta_get(summary->result, "emulated"), "yes"))
        row->quality = QUALITY_EMULATED;
    row->figures.calls_per_s = row->key.threads * 1e9 / row->figures.ns.value;
}

static struct estimate difference_of(const struct jackknife *with, const struct jackknife *without,
                                     bool percent)
{
    const struct jackknife difference = paired_difference(with, without, percent);
    return jackknife_interval(&difference, witness_error * (percent ? 100 : without->whole));
}

/* A noisy row against a quiet one would price the sibling: then both use all their batches. */
static void price_against(const struct summary *summary, struct row *row, const struct row *plain)
{
    const enum choice choice = choice_of(row) == choice_of(plain) ? choice_of(row) : ALL_BATCHES;
    const struct jackknife *with = summary->rows[row - summary->result->rows].typical[choice];
    const struct jackknife *without = summary->rows[plain - summary->result->rows].typical[choice];
    const enum unit best = summary->last_unit;
    struct figures *figures = &row->figures;
    figures->added_pct = difference_of(&with[best], &without[best], true);
    figures->added_ns = difference_of(&with[UNIT_NS], &without[UNIT_NS], false);
    if (best == UNIT_CYCLES)
        figures->added_cycles = difference_of(&with[best], &without[best], false);
}

static void price_condition(const struct summary *summary, struct row *row)
{
    struct row_key key = row->key;
    key.condition = (char *)"plain";
    const struct row *plain = result_find_row(summary->result, &key);
    if (!plain || plain->quality == QUALITY_NONE)
        return;
    struct figures *figures = &row->figures;
    figures->added_ns_all = figures->ns_all - plain->figures.ns_all;
    if (equal(meta_get(summary->result, "method"), "fixed")) {
        figures->added_ns.value = figures->ns.value - plain->figures.ns.value;
        figures->added_pct.value = 100 * figures->added_ns.value / plain->figures.ns.value;
    } else {
        price_against(summary, row, plain);
    }
}

static void sort_samples_into_rows(struct summary *summary)
{
    const struct result *result = summary->result;
    for (const struct sample *sample = result->samples;
         sample < result->samples + result->sample_count; sample++) {
        struct samples *of_row = &summary->rows[sample->row].samples[ALL_BATCHES];
        *APPEND(of_row->items, of_row->count) = sample;
        summary->duration_us = fmax(summary->duration_us, sample->start_us);
        summary->witnessed &= sample->before.cycle_ns > 0 && sample->after.cycle_ns > 0;
    }
}

void summarize(struct result *result)
{
    struct summary summary = {result, xcalloc(result->row_count, sizeof *summary.rows),
                              .witnessed = true};
    sort_samples_into_rows(&summary);
    summary.last_unit =
        summary.witnessed && *meta_get(result, "cycles.source") ? UNIT_CYCLES : UNIT_NS;
    gate_rows(&summary);
    survey_run(&summary);
    for (size_t i = 0; i < result->row_count; i++) {
        row_forget_figures(&result->rows[i]);
        if (result->rows[i].status == STATUS_OK && summary.rows[i].samples[ALL_BATCHES].count)
            summarize_row(&summary, &summary.rows[i], &result->rows[i]);
    }
    for (size_t i = 0; i < result->row_count; i++)
        if (result->rows[i].quality != QUALITY_NONE &&
            !equal(result->rows[i].key.condition, "plain"))
            price_condition(&summary, &result->rows[i]);
    summarize_latencies(result);
    for (size_t i = 0; i < result->row_count; i++)
        for (enum choice choice = 0; choice < CHOICES; choice++)
            free(summary.rows[i].samples[choice].items);
    free(summary.rows);
}

#include "results/summary/summary.h"

#include <stdlib.h>

#include "results/meta.h"
#include "results/summary/allowance.h"
#include "results/summary/latency.h"
#include "util/memory.h"

/* With fewer undisturbed workers or blocks of time than this, a row is noisy. */
enum { FEWEST_WORKERS = 3, FEWEST_BLOCKS = 3 };

/* No dearer call can be made to look stalled by a few mispredicted branches. */
static const double unpredicted_call_ns = 100;
/* A gate is fooled when this share of the rows is this much dearer in the batches that pass. */
static const double fooled_share = 0.25, fooled_excess = 0.05;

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
    struct weather weather;
    double taken_share;
    bool witnessed;
    enum unit last_unit;
};

static void add_samples(struct samples *to, const struct samples *from)
{
    for (size_t i = 0; i < from->count; i++)
        *APPEND(to->items, to->count) = from->items[i];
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

/*
 * A sibling that waits for memory all through the run looks to the witnesses like the best there
 * is. It gives itself away: the batches that pass the gate cost more than those that do not.
 */
static bool gate_is_fooled(const struct row_work *first, const struct row_work *end)
{
    size_t judged = 0, dearer = 0;
    for (const struct row_work *work = first; work < end; work++) {
        const struct samples *quiet = &work->samples[QUIET_BATCHES],
                             *all = &work->samples[ALL_BATCHES];
        judged += quiet->count > 0;
        dearer += median_cycles(quiet) > (1 + fooled_excess) * median_cycles(all);
    }
    return (double)dearer > fooled_share * (double)judged;
}

/* Threads on cores of their own have no use for a sibling: one there is somebody else's. */
static bool wants_sibling(const struct result *result, const struct key *key)
{
    return key_threads(key) >= meta_number(result, "cpu.shared_from_threads") ||
           strstr(key->on[AXIS_CONDITION], "smt-busy");
}

/* Rows that shared workers are neighbours in the result, and share a gate. */
static void gate_rows(struct summary *summary)
{
    const struct result *result = summary->result;
    for (size_t first = 0, end = 0; first < result->row_count; first = end) {
        const struct key *key = &result->rows[first].key;
        struct samples pooled = {0};
        for (; end < result->row_count && key_shares_workers(&result->rows[end].key, key); end++)
            add_samples(&pooled, &summary->rows[end].samples[ALL_BATCHES]);
        const struct gate gate = find_gate(result, &pooled, wants_sibling(result, key));
        for (size_t i = first; i < end; i++)
            apply_gate(&summary->rows[i], &gate);
        const bool fooled = gate_is_fooled(&summary->rows[first], &summary->rows[end]);
        for (size_t i = first; fooled && i < end; i++)
            summary->rows[i].samples[QUIET_BATCHES].count = 0;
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
        summary->weather.stall_pct = stalls_of_witnesses(&all);
        summary->taken_share = taken_share(summary->result);
        summary->weather.wander = clock_wander(&all);
        /* A sibling's wide vectors lower the clock, which says nothing of the quiet batches. */
        summary->weather.quiet_wander = clock_wander(quiet.count ? &quiet : &all);
    }
    free(all.items);
    free(quiet.items);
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
                           struct row *row, enum unit unit)
{
    const enum choice choice = choice_of(row);
    const struct jackknife *typical = &work->typical[choice][unit];
    const struct jackknife mean = mean_cost(&summary->blocks[choice], &work->samples[choice], unit);
    const double share =
        summary->witnessed ? typical_allowance(&summary->weather, row, typical, unit) : 0;
    const double mean_share = sqrt(pow(share, 2) + pow(mean_allowance(&summary->weather), 2));
    struct figures *figures = &row->figures;
    *(unit == UNIT_NS ? &figures->ns : &figures->cycles) =
        not_negative(jackknife_interval(typical, share * typical->whole));
    *(unit == UNIT_NS ? &figures->ns_mean : &figures->cycles_mean) =
        not_negative(jackknife_interval(&mean, mean_share * typical->whole));
    figures->dof = jackknife_dof(typical, share * typical->whole);
}

/* A stall is plain in any batch, and too rare to be looked for in the undisturbed ones alone. */
static void estimate_stalls(const struct summary *summary, const struct row_work *work,
                            struct figures *figures)
{
    const struct samples *all = &work->samples[ALL_BATCHES];
    struct samples predicted = {0};
    for (size_t i = 0; i < all->count; i++)
        if (figures->ns_all > unpredicted_call_ns || !lost_prediction(&work->gate, all->items[i]))
            *APPEND(predicted.items, predicted.count) = all->items[i];
    const struct samples lasting = of_lasting_workers(&predicted);
    const struct jackknife own =
        stalls_of_calls(count_workers(&lasting) >= FEWEST_WORKERS ? &lasting : &predicted);
    free(lasting.items);
    free(predicted.items);
    const struct estimate lost = jackknife_interval(&own, 100 * mean_allowance(&summary->weather));
    const double background = summary->weather.stall_pct;
    figures->stall_pct =
        (struct estimate){lost.value - background, lost.lo - background, lost.hi - background};
}

static void judge_quality(const struct summary *summary, const struct row_work *work,
                          struct row *row)
{
    const struct samples *quiet = &work->samples[QUIET_BATCHES];
    const bool enough = count_workers(quiet) >= FEWEST_WORKERS &&
                        jackknife_blocks(&work->typical[QUIET_BATCHES][UNIT_NS]) >= FEWEST_BLOCKS;
    row->quality = enough ? QUALITY_QUIET : QUALITY_NOISY;
    row->figures.taken_share = summary->taken_share;
    row->figures.quiet_share = (double)quiet->count / row->figures.batches;
    if (summary->last_unit == UNIT_CYCLES && !work->gate.sibling_wanted) {
        row->figures.width_floor = work->gate.width_floor;
        row->figures.window_floor = work->gate.window_floor;
    }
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
    estimate_costs(summary, work, row, UNIT_NS);
    if (summary->last_unit == UNIT_CYCLES)
        estimate_costs(summary, work, row, UNIT_CYCLES);
}

static void summarize_row(const struct summary *summary, struct row_work *work, struct row *row)
{
    const struct samples *all = &work->samples[ALL_BATCHES];
    describe_batches(all, &row->figures);
    if (g_str_equal(meta_get(summary->result, "method"), "fixed")) {
        row->quality = QUALITY_FIXED;
        row->figures.ns.value = row->figures.ns_min;
        row->figures.ns_mean.value = mean_cost(&summary->blocks[ALL_BATCHES], all, UNIT_NS).whole;
    } else {
        summarize_adaptive(summary, work, row);
    }
    if (g_str_equal(meta_get(summary->result, "emulated"), "yes"))
        row->quality = QUALITY_EMULATED;
    row->figures.calls_per_s = key_threads(&row->key) * 1e9 / row->figures.ns.value;
}

static struct estimate difference_of(const struct jackknife *with, const struct jackknife *without,
                                     bool percent)
{
    const struct jackknife difference = paired_difference(with, without, percent);
    return jackknife_interval(&difference, WITNESS_ERROR * (percent ? 100 : without->whole));
}

/* A noisy row against a quiet one would price the sibling: then both use all their batches. */
static void price_against(const struct summary *summary, struct row *row, const struct row *plain)
{
    const enum choice choice = choice_of(row) == choice_of(plain) ? choice_of(row) : ALL_BATCHES;
    const struct jackknife *with = summary->rows[row - summary->result->rows].typical[choice];
    const struct jackknife *without = summary->rows[plain - summary->result->rows].typical[choice];
    const enum unit best = summary->last_unit;
    struct figures *figures = &row->figures;
    figures->added.pct = difference_of(&with[best], &without[best], true);
    figures->added.ns = difference_of(&with[UNIT_NS], &without[UNIT_NS], false);
    if (best == UNIT_CYCLES)
        figures->added.cycles = difference_of(&with[best], &without[best], false);
}

static void price_condition(const struct summary *summary, struct row *row)
{
    struct key key = row->key;
    key.on[AXIS_CONDITION] = (char *)"plain";
    const struct row *plain = result_find_row(summary->result, &key);
    if (!plain || plain->quality == QUALITY_NONE)
        return;
    struct figures *figures = &row->figures;
    figures->added.ns_all = figures->ns_all - plain->figures.ns_all;
    if (g_str_equal(meta_get(summary->result, "method"), "fixed")) {
        figures->added.ns.value = figures->ns.value - plain->figures.ns.value;
        figures->added.pct.value = 100 * figures->added.ns.value / plain->figures.ns.value;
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
        summary->weather.duration_us = fmax(summary->weather.duration_us, sample->start_us);
        summary->witnessed &= sample->before.cycle_ns > 0 && sample->after.cycle_ns > 0;
    }
}

void summarize(struct result *result)
{
    struct summary summary = {result, g_malloc0_n(result->row_count, sizeof *summary.rows),
                              .weather.guest = *meta_get(result, "hypervisor"), .witnessed = true};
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
            !g_str_equal(result->rows[i].key.on[AXIS_CONDITION], "plain"))
            price_condition(&summary, &result->rows[i]);
    summarize_latencies(result);
    for (size_t i = 0; i < result->row_count; i++)
        for (enum choice choice = 0; choice < CHOICES; choice++)
            free(summary.rows[i].samples[choice].items);
    free(summary.rows);
}

#include "results/summary.h"

#include <errno.h>

#include "results/clocking.h"
#include "results/meta.h"
#include "results/stats/constants.h"
#include "results/stats/dataset.h"
#include "results/stats/latency.h"
#include "util/memory.h"

/* Fresh workers draw no new state in the host, nor in all the kernel's objects that they touch. */
static double state_error(const struct row *row)
{
    if (row->traits.crossing == CROSSING_VMEXIT)
        return VM_EXIT_ERROR;
    return row->traits.suite > SUITE_CALLS && row->entry != ENTRY_USER ? DEEP_ERROR : 0;
}

static struct dataset *dataset_of(struct result *result)
{
    if (result->dataset)
        return result->dataset;
    struct dataset *dataset = result->dataset = g_new0(struct dataset, 1);
    dataset->guest = *meta_get(result, "hypervisor");
    dataset->exact = meta_is_exact(result);
    dataset->count = result->row_count;
    dataset->series = g_new0(struct series, result->row_count);
    for (size_t i = 0; i < result->row_count; i++) {
        const struct row *row = &result->rows[i];
        if (i == 0 || !key_shares_workers(&row[-1].key, &row->key))
            APPEND(dataset->groups, dataset->group_count)->gate =
                (struct gate){meta_number(result, "cycles.free_width_limit"),
                              .sibling_wanted = clocking_has_sibling(result, &row->key)};
        dataset->series[i] = (struct series){.asks_scheduler = row_has(row, TRAIT_ASKS_SCHEDULER),
                                             .threads = key_threads(&row->key),
                                             .group = dataset->group_count - 1};
    }
    return dataset;
}

/* The CPU time of another task is only read, while one's own is first brought up to date. */
static bool follows_scheduler(const struct row *row)
{
    return row->traits.crossing == CROSSING_SWITCH || row_has(row, TRAIT_SLEEPS) ||
           (row_has(row, TRAIT_ASKS_SCHEDULER) && !row_has(row, TRAIT_OWN_PROCESS));
}

void summary_add(struct result *result, const struct sample *sample)
{
    dataset_add(dataset_of(result), sample);
    result->sample_count++;
    if (result->spool && fwrite(sample, sizeof *sample, 1, result->spool) != 1)
        result->spool_errno = errno;
}

void summary_estimate(struct result *result)
{
    struct dataset *dataset = dataset_of(result);
    dataset->fixed = meta_is(result, "method", "fixed");
    dataset->emulated = meta_is_emulated(result);
    dataset->has_cycles = *meta_get(result, "cycles.source");
    for (size_t i = 0; i < result->row_count; i++) {
        row_forget_figures(&result->rows[i]);
        dataset->series[i].figures = &result->rows[i].figures;
        /* A run learns a row's entry for good only after its last sample. */
        dataset->series[i].follows_host_thread =
            dataset->guest && result->rows[i].entry != ENTRY_USER;
        dataset->series[i].state_error = state_error(&result->rows[i]);
        dataset->series[i].sleeps = row_has(&result->rows[i], TRAIT_SLEEPS);
        dataset->series[i].follows_scheduler = follows_scheduler(&result->rows[i]);
        dataset->series[i].ok = result->rows[i].status == STATUS_OK;
    }
    dataset_estimate(dataset);
    for (size_t i = 0; i < result->row_count; i++) {
        struct row *row = &result->rows[i];
        row->quality = dataset->series[i].quality;
        row->revision = isnan(row->figures.ns.value) ? 0 : meta_revision(result);
    }
}

static void pair_along(struct result *result, enum axis axis, const char *reference)
{
    g_auto(auto_keys) keys = {0};
    EACH_ROW (row, result)
        keys_add(&keys, row->key);
    for (size_t i = 0; i < keys.count; i++) {
        const size_t other = keys_find(&keys, key_with(keys.items[i], axis, reference));
        const struct series *series = result->dataset->series;
        if (other == i || other == keys.count || series[i].quality == QUALITY_NONE ||
            series[other].quality == QUALITY_NONE)
            continue;
        const bool in_cycles =
            clocking_pairs_in_cycles(result, &result->rows[i], &result->rows[other]);
        result->rows[i].figures.added =
            series_paired(&series[i], &series[other], in_cycles ? UNIT_CYCLES : UNIT_NS);
    }
}

static void describe_latencies(struct result *result)
{
    result->latency_count = latency_merge(result->latencies, 0, result->latency_count);
    for (size_t done = 0; done < result->latency_count;) {
        struct row *row = &result->rows[result->latencies[done].row];
        struct figures unused;
        done += latency_describe(result->latencies + done, result->latency_count - done,
                                 row->status == STATUS_OK ? &row->figures : &unused);
    }
}

void summary_fill_along(struct result *result, enum axis axis, const char *reference)
{
    summary_estimate(result);
    if (!meta_is_exact(result))
        pair_along(result, axis, reference);
    describe_latencies(result);
}

void summary_fill(struct result *result)
{
    summary_fill_along(result, AXIS_CONDITION, key_usual_on(AXIS_CONDITION));
}

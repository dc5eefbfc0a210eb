#include "results/summary.h"

#include "results/meta.h"
#include "results/stats/dataset.h"
#include "results/stats/latency.h"

/* A sibling belongs to the row if its condition adds one, or its own threads share cores. */
static bool wants_sibling(const struct result *result, const struct key *key)
{
    return key_threads(key) >= meta_number(result, "cpu.shared_from_threads") ||
           strstr(key->on[AXIS_CONDITION], "smt-busy");
}

static struct dataset dataset_of(struct result *result)
{
    struct series *series = g_new0(struct series, result->row_count);
    for (size_t i = 0; i < result->row_count; i++) {
        struct row *row = &result->rows[i];
        row_forget_figures(row);
        series[i] = (struct series){
            .figures = &row->figures,
            .ok = row->status == STATUS_OK,
            .in_user_space = row->entry == ENTRY_USER,
            .sibling_wanted = wants_sibling(result, &row->key),
            .shares_workers = i > 0 && key_shares_workers(&row[-1].key, &row->key),
            .threads = key_threads(&row->key),
        };
    }
    return (struct dataset){
        .samples = result->samples,
        .sample_count = result->sample_count,
        .series = series,
        .count = result->row_count,
        .fixed = meta_is(result, "method", "fixed"),
        .emulated = meta_is_emulated(result),
        .has_cycles = *meta_get(result, "cycles.source"),
        .free_width_limit = meta_number(result, "cycles.free_width_limit"),
        .background.guest = *meta_get(result, "hypervisor"),
    };
}

static void pair_along(struct result *result, const struct dataset *dataset, enum axis axis,
                       const char *reference)
{
    g_auto(auto_keys) keys = {0};
    EACH_ROW (row, result)
        keys_add(&keys, row->key);
    for (size_t i = 0; i < keys.count; i++) {
        const size_t other = keys_find(&keys, key_with(keys.items[i], axis, reference));
        const struct series *series = dataset->series;
        if (other != i && other < keys.count && series[i].quality != QUALITY_NONE &&
            series[other].quality != QUALITY_NONE)
            result->rows[i].figures.added = dataset_paired(dataset, &series[i], &series[other]);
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
    struct dataset dataset = dataset_of(result);
    dataset_estimate(&dataset);
    for (size_t i = 0; i < result->row_count; i++) {
        result->rows[i].quality = dataset.series[i].quality;
        result->rows[i].revision = isnan(result->rows[i].figures.ns.value) ? 0 : METHOD_REVISION;
    }
    pair_along(result, &dataset, axis, reference);
    describe_latencies(result);
    dataset_free(&dataset);
}

void summary_fill(struct result *result)
{
    summary_fill_along(result, AXIS_CONDITION, key_usual_on(AXIS_CONDITION));
}

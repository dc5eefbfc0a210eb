/* A result's files, divided by form feeds: what loads is sound, and a refusal names the folder. */
#include <assert.h>

#include "results/stats/dataset.h"
#include "results/store/read.h"
#include "results/summary.h"
#include "tests/fuzz/fuzz.h"
#include "util/fail.h"

static void check_result(const struct result *result)
{
    g_auto(auto_keys) keys = {0};
    assert(result->row_count > 0);
    for (size_t i = 0; i < result->row_count; i++) {
        const struct row *row = &result->rows[i];
        assert(keys_add(&keys, row->key) == i && row->reason && key_threads(&row->key));
        assert(!(row->figures.ns.value < 0) && !isinf(row->figures.ns.value));
    }
    for (size_t i = 0; i < result->counter_count; i++)
        assert(result->counters[i].row < result->row_count && result->counters[i].event);
    for (size_t i = 0; i < result->offset_count; i++) {
        const struct offset *offset = &result->offsets[i];
        assert(offset->row < result->row_count && offset->cpu != offset->other_cpu);
        assert(!(offset->ns_lo > offset->ns_hi) && offset->backwards <= offset->readings);
    }
    for (size_t i = 0; result->dataset && i < result->row_count; i++)
        assert(result->dataset->series[i].batches.least >= 0);
    for (size_t i = 0; i < result->latency_count; i++)
        assert(result->latencies[i].row < result->row_count && result->latencies[i].ns >= 0);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    static const char *const names[] = {"meta.csv",    "summary.csv",   "counters.csv", "rows.csv",
                                        "samples.csv", "latencies.csv", "offsets.csv"};
    for (size_t i = 0; i < G_N_ELEMENTS(names); i++) {
        const uint8_t *divider = memchr(data, '\f', size);
        const size_t length = divider ? (size_t)(divider - data) : size;
        put_scratch_file(names[i], data, length);
        data += length + !!divider;
        size -= length + !!divider;
    }
    for (enum result_parts parts = LOAD_SUMMARY; parts <= LOAD_RAW; parts++) {
        struct result result;
        if (store_load(scratch_folder(), parts, &result))
            check_result(&result);
        else
            assert(strstr(fail_message(), scratch_folder()));
        if (result.sample_count)
            summary_fill(&result);
        result_free(&result);
    }
    return 0;
}

/* A scratch folder for each test, and seeded results to store in it. */
#pragma once

#include "tests/unit.h"

#include <unistd.h>

#include "results/meta.h"
#include "results/store/write.h"
#include "results/summary.h"
#include "util/fail.h"
#include "util/folder.h"
#include "util/memory.h"
#include "util/random.h"
#include "util/text.h"

static inline int enter_scratch(void **state)
{
    char folder[] = "/tmp/vdsobench-test-XXXXXX";
    *state = g_strdup(mkdtemp(folder));
    return chdir(*state);
}

static inline int leave_scratch(void **state)
{
    const bool removed = chdir("/") == 0 && folder_remove(*state);
    free(*state);
    return !removed;
}

#define IN_SCRATCH(test) cmocka_unit_test_setup_teardown(test, enter_scratch, leave_scratch)

static inline void assert_failure_has(const char *text)
{
    if (!strstr(fail_message(), text))
        assert_string_equal(fail_message(), text);
}

static inline char *random_text(uint64_t *seed)
{
    static const char *const pieces[] = {"a", "Z", " ", ",", ";", "\t", "\n", "\"", "'",   "=",
                                         "+", "-", "@", "|", "é", "日", "😀",  "\\", "1,5", "<b>"};
    char *text = g_strdup("");
    for (uint32_t i = random_below(seed, 7); i > 0; i--)
        text_append(&text, "%s", pieces[random_below(seed, G_N_ELEMENTS(pieces))]);
    return text;
}

static inline double random_time(uint64_t *seed)
{
    const double digits = (double)(random_next(seed) >> 11) / (double)(UINT64_C(1) << 53);
    return digits * pow(10, (double)random_below(seed, 16) - 3);
}

static inline void add_random_row(struct result *result, uint64_t *seed)
{
    const uint32_t index = (uint32_t)result->row_count;
    struct key key = key_usual("getcpu", index % 2 ? "libc" : "vdso");
    key = key_with_threads(key, 1 + index / 2);
    struct row *row = result_add_row(result, &key);
    char *reason = random_text(seed);
    row_set_status(row, random_below(seed, 3), 1 + random_below(seed, REASON_WITHHELD), reason);
    row->traits = (struct traits){SUITE_CROSSINGS, random_below(seed, CROSSING_VMEXIT + 1),
                                  random_below(seed, 2 * TRAIT_NO_CALL), random_below(seed, 3)};
    free(reason);
    row->entry = random_below(seed, 3);
    row->quality = QUALITY_QUIET + random_below(seed, QUALITY_IMPORTED);
    const double ns = random_time(seed);
    row->figures.ns = estimate_within(ns, ns / 2, ns * 2);
    row->figures.added.ns.value = -random_time(seed);
    row->figures.first_call_ns = random_below(seed, 2) ? random_time(seed) : NAN;
    *APPEND(result->counters, result->counter_count) =
        (struct counter){index, "cycles", random_below(seed, 3), 12.25, 1};
    *APPEND(result->latencies, result->latency_count) =
        (struct latency){index, index % 2, UINT32_MAX - index, store_round(random_time(seed))};
}

static inline void add_random_sample(struct result *result, uint32_t row, uint64_t *seed)
{
    struct sample sample = {row, .process = row, .calls = 1 + row, .preempted = row % 2};
    sample.start_us = store_round(random_time(seed));
    sample.elapsed_ns = store_round(random_time(seed));
    sample.before = (struct witness){store_round(random_time(seed)), NAN, 0, 1};
    summary_add(result, &sample);
}

static inline struct result random_result(uint64_t seed, size_t rows)
{
    struct result result = {0};
    char *label = random_text(&seed);
    meta_set(&result, "label", "%s", label);
    free(label);
    meta_set(&result, "worker.MyBuild.libc", "musl");
    while (result.row_count < rows)
        add_random_row(&result, &seed);
    result.spool = tmpfile();
    for (uint32_t row = 0; row < rows; row++)
        add_random_sample(&result, row, &seed);
    return result;
}

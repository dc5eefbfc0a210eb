/* A comparison of seeded results of known truth, which each test fills and judges. */
#pragma once

#include "tests/unit.h"

#include "results/analysis/comparison.h"
#include "results/meta.h"
#include "tests/support/synthetic.h"
#include "util/memory.h"

static uint64_t seed;
static struct comparison comparison;

static inline int start(void **state)
{
    (void)state;
    seed = 1;
    return 0;
}

static inline int finish(void **state)
{
    (void)state;
    comparison_free(&comparison);
    return 0;
}

static inline struct result *add_run(int side, struct result result, int host)
{
    if (host)
        meta_set(&result, "host", "node%d", host);
    struct result *added = APPEND(comparison.sets[side].results, comparison.sets[side].count);
    *added = result;
    return added;
}

static inline struct result *add_boot(int side, struct truth truth, int host)
{
    return add_run(side, synthetic_result(&truth, &seed), host);
}

static inline enum verdict judge(double threshold_pct)
{
    comparison.options = (struct pair_options){.threshold_pct = threshold_pct, .floor_ns = 2};
    assert_true(comparison_judge(&comparison));
    return comparison.verdict;
}

static inline void add_hosts(int first, int last, struct truth base, struct truth new)
{
    for (int host = first; host <= last; host++) {
        add_boot(BASE, base, host);
        add_boot(NEW, new, host);
    }
}

#define TEST(name) cmocka_unit_test_setup_teardown(name, start, finish)

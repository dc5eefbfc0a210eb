/* What kernel entry costs in each state of a matrix, against the baseline of the same CPU. */
#pragma once

#include "results/analysis/matrix.h"
#include "results/analysis/run.h"
#include "results/stats/difference.h"
#include "util/strings.h"

/* Why a state has no added cost. */
enum unpriced {
    PRICED,
    UNPRICED_IS_BASELINE,
    UNPRICED_NO_BASELINE,
    UNPRICED_EMULATED,
    UNPRICED_OTHER_METHOD,
    UNPRICED_OTHER_ROWS,
    UNPRICED_UNLIKE_COUNTS,
    UNPRICED_NOT_MEASURED,
};

/* What a state adds to one row of the crossings suite. */
struct crossing_price {
    struct key key;
    struct estimate added, added_pct;
    bool is_clear, noisy, baseline_noisy;
};

struct price {
    const struct cpu_model *cpu;
    const struct state *state;
    enum measure measure; /* of its cost and of what it adds */
    struct estimate cost; /* pooled over its boots; unknown under MEASURE_NONE */
    size_t boots, baseline_boots;
    bool noisy; /* it or the baseline */

    enum unpriced unpriced;
    struct estimate added, added_cycles, added_pct;
    bool by_cycles; /* `added` is the added cycles at the baseline's clock speed */
    bool is_clear;
    enum doubt disturbance;
    struct crossing_price *crossings;
    size_t crossing_count;

    struct strings mitigations; /* the names of those that differ from the baseline's */
    struct strings others;      /* and of the other settings that do */
    size_t changes;             /* how many separate things that makes */
};

struct pricing {
    struct key call;      /* the best for it that most results have */
    struct price *prices; /* CPU by CPU; none unless some CPU has two states */
    size_t count;
};

/* `runs` has one for each result of the matrix's set, in order. */
struct pricing pricing_of(const struct matrix *matrix, const struct run *runs, size_t count);
void pricing_free(struct pricing *pricing);

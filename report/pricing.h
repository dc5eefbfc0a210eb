/* What kernel entry costs in one boot configuration, against the baseline of the same CPU. */
#ifndef REPORT_PRICING_H
#define REPORT_PRICING_H

#include "report/view.h"
#include "util/strings.h"

struct price {
    struct estimate ns, cycles; /* the mean over boots; unknown when there is no real time */
    size_t boots;
    bool noisy;
    /* Against the baseline. `obstacle` says why they are unknown, and is NULL if they are not. */
    struct estimate added_ns, added_cycles, added_pct;
    const char *obstacle;
    bool by_cycles; /* added_ns is the added cycles at the baseline's clock speed */
    bool stands_out;
    size_t baseline_boots;
    struct strings mitigations; /* the names of those that differ */
    struct strings others;      /* and of the other settings that do */
    size_t changes;             /* how many separate things that makes */
};

/* The call that prices kernel entry: the best one that most results have. False if none has any. */
bool choose_entry_call(const struct view *view, struct key *call);
struct price price_of(const struct view *view, const struct cpu_model *cpu,
                      const struct setup *setup, struct key call);
void price_free(struct price *price);

#endif

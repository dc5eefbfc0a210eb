/* One side of a comparison: the runs of one configuration, and its rows pooled over them. */
#pragma once

#include "results/set/group.h"
#include "results/stats/pool.h"

enum { BASE, NEW, SIDES };

/* Without runs, the side is missing. */
struct side {
    struct subset runs; /* boot by boot */
    struct partition boots;
    const struct result *speaker;  /* the run that records most of the configuration */
    uint64_t *fingerprints;        /* of the runs; equal for copies of one result */
    size_t copies;                 /* which were left out */
    const struct result *stand_in; /* for a host's folder without a result, or NULL */
};

/* What verdicts rest on, beside a row's time. Without the first three, a rise can go unseen. */
enum evidence {
    EVIDENCE_INTERVAL = 1 << 0,
    EVIDENCE_MEAN = 1 << 1,
    EVIDENCE_WORKERS = 1 << 2,
    EVIDENCE_CYCLES = 1 << 3,
    EVIDENCE_WIDTH = 1 << 4,
    EVIDENCE_WINDOW = 1 << 5,
    EVIDENCE_GAPS = 1 << 6,
    EVIDENCE_ESSENTIAL = EVIDENCE_INTERVAL | EVIDENCE_MEAN | EVIDENCE_WORKERS,
};

/* What the runs saw of a row. It is packed, since a fleet has millions. */
struct side_row {
    const struct row *unmeasured; /* a row that is not `ok`, by choice a failed one; or NULL */
    uint32_t runs;                /* that have the row at all */
    uint32_t ok;                  /* that measured it */
    uint32_t user, kernel;        /* that saw it stay in user space, and enter the kernel */
    uint32_t boots;               /* behind its figures */
    uint8_t has, lacks;           /* the enum evidence that some run has, and that some run lacks */
    uint8_t crossings : 7;        /* a bit for each enum crossing that a run measured */
    bool uncounted : 1;           /* a run has no count of its faults, signals or switches */
    enum quality quality : 3;     /* of its figures */
    bool lost_cpu : 1;            /* as in struct pooled */
    bool untimed : 1;             /* a run calls it `ok`, and has no time or whole count */
    bool absent : 1;              /* from one of the boots */
    bool left_out : 1;            /* its figures leave out a noisy run, */
    bool mostly_noisy : 1;        /* and most of the boots */
};

struct pooled_row {
    struct side_row seen;
    struct pooled pooled;
    struct pooled *left_out; /* the dearest of the noisy runs that `pooled` leaves out, or NULL */
};

/* A copy of a result is no further evidence, so it counts once. */
struct side side_of(struct subset results);
void side_free(struct side *side);
/* Whether a cost amid work, which is a difference, is too small beside its error to divide by. */
bool side_is_near_zero(const struct key *key, const struct pooled *row);
/* An allocated row for each of `keys`, which must include the side's. The caller frees left_out. */
struct pooled_row *side_pool(const struct side *side, const struct keys *keys);
/* Sets what `seen` says of the figures. */
void side_describe(struct side_row *seen, const struct pooled *pooled);

/* Whether any of its runs was. */
bool side_is_traced(const struct side *side);

/* The run that speaks for the configuration; NULL when the side is missing. */
static inline const struct result *side_result(const struct side *side)
{
    return side->speaker;
}

/* `kernel` if any run entered it: a host that falls back in one boot of five has fallen back. */
static inline enum entry side_entry(const struct side_row *row)
{
    return row->kernel ? ENTRY_KERNEL : row->user ? ENTRY_USER : ENTRY_UNKNOWN;
}

static inline bool side_failed(const struct side_row *row)
{
    return row->unmeasured && row->unmeasured->status == STATUS_FAILED;
}

/* Whether its reason for not measuring the row is that its CPU, kernel or libc lacks the call. */
static inline bool side_lacks_call(const struct side_row *row)
{
    return row->unmeasured && row->unmeasured->reason_code >= REASON_NO_VDSO &&
           row->unmeasured->reason_code <= REASON_NOT_IN_KERNEL;
}

/* Whether something happened in a greater share of NEW's runs than of BASE's. */
static inline bool side_more_often(uint64_t base, uint64_t base_runs, uint64_t after,
                                   uint64_t after_runs)
{
    return after * base_runs > base * after_runs;
}

/* NAN where a time would mean nothing. */
static inline double side_cost(const struct pooled *row, enum unit unit, enum statistic statistic)
{
    const bool meaningless = row->quality == QUALITY_EMULATED && unit != UNIT_INSTRUCTIONS;
    return meaningless ? NAN : row->cost[unit][statistic].value;
}

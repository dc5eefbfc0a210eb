#include "results/analysis/bill/standing.h"

#include "results/analysis/bill/service.h"
#include "results/meta.h"

static bool is_same_call(const struct row *a, const struct row *b)
{
    return a && b && g_str_equal(a->key.on[AXIS_CASE], b->key.on[AXIS_CASE]) &&
           row_is_by(a, b->key.on[AXIS_PATH]);
}

/* The emulated CPU is the question here, but nothing else that changes a count may differ. */
static bool have_like_counts(const struct result *a, const struct result *b)
{
    return meta_agrees(a, b, "arch") && meta_agrees(a, b, "boot.qemu") &&
           meta_agrees(a, b, "worker.native.sha256");
}

static bool have_same_rows(const struct bill *a, const struct bill *b, enum boundary at)
{
    if (isnan(a->lines->at[at].cost.value + b->lines->at[at].cost.value))
        return false;
    if (at != BOUNDARY_SERVICE)
        return is_same_call(a->rows[at], b->rows[at]);
    for (enum rate rate = 0; rate < RATES; rate++)
        if (!isnan(a->lines->by_rate[rate].value) || !isnan(b->lines->by_rate[rate].value))
            if (service_boundary(a->lines, rate) != service_boundary(b->lines, rate))
                return false;
    return true;
}

enum standing_obstacle standing_obstacle(const struct bill *a, const struct bill *b,
                                         enum boundary at)
{
    const struct posture *ours = &a->setup->defaults->posture,
                         *theirs = &b->setup->defaults->posture;
    if (!meta_agrees(ours->result, theirs->result, "method") ||
        (a->measure == MEASURE_INSTRUCTIONS && !have_like_counts(ours->result, theirs->result)))
        return STANDING_OTHER_METHOD;
    if (posture_already_off(ours) != posture_already_off(theirs))
        return STANDING_OTHER_OPTIONS;
    return have_same_rows(a, b, at) ? STANDING_ALIKE : STANDING_OTHER_ROWS;
}

/* Unknown for what cannot be ranked: a bound, or a total that surely lacks a mitigation. */
static struct estimate figure_of(const struct bill *bill, enum bill_kind kind, enum boundary at)
{
    const struct bill_line *line = line_find(bill, kind);
    if (!line || (kind == LINE_TOTAL && bill->is_total_short) || line->at[at].too_high ||
        line->at[at].too_low)
        return estimate_bare(NAN);
    return kind == LINE_WHOLE ? line->at[at].cost : line->at[at].pct;
}

static void rank_one(const struct bill *bills, size_t count, const struct bill *bill,
                     enum bill_kind kind, enum boundary at)
{
    const struct estimate own = figure_of(bill, kind, at);
    size_t peers = 0, below = 0, above = 0;
    for (const struct bill *other = bills; other < bills + count; other++) {
        const struct estimate theirs = figure_of(other, kind, at);
        if (other == bill || !estimate_has_interval(own) || !estimate_has_interval(theirs) ||
            !standing_compares(bill, other, at))
            continue;
        peers++;
        below += theirs.hi < own.lo;
        above += theirs.lo > own.hi;
    }
    if (!peers)
        return;
    struct charge *charge = &line_find(bill, kind)->at[at];
    charge->rank = below + 1;
    charge->shares_rank = below + above < peers;
}

void standing_rank(const struct bill *bills, size_t count)
{
    for (const struct bill *bill = bills; bill < bills + count; bill++) {
        for (enum boundary at = 0; bill->is_ranked && at < BILL_COLUMNS; at++) {
            rank_one(bills, count, bill, LINE_WHOLE, at);
            rank_one(bills, count, bill, LINE_TOTAL, at);
        }
    }
}

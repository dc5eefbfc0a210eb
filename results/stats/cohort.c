#include "results/stats/cohort.h"

#include <gsl/gsl_cdf.h>
#include <gsl/gsl_statistics_double.h>

#include "results/stats/constants.h"
#include "results/stats/student.h"
#include "results/stats/values.h"

struct peer {
    struct cohort_member member;
    struct difference alone;     /* as it was judged by itself */
    struct difference as_cohort; /* with the common change in place of its own, unless an outlier */
    bool ordinary;
};

/* What the ordinary peers have in common; all as shares of the base. */
struct common_change {
    size_t hosts; /* 0 when they are too few */
    double change, error, half_width;
    double scatter; /* among hosts, at its upper bound */
};

static double share_of(const struct change *change)
{
    return change->by.value / change->base;
}

/*
 * Qn, unlike the MAD, holds up when half the hosts moved. Its time grows faster than their number,
 * so evenly spaced quantiles stand in for a large fleet.
 */
static double scale_of(const struct values *sorted)
{
    enum { MOST_POINTS = 500 };
    const size_t count = MIN(sorted->count, MOST_POINTS);
    double points[MOST_POINTS], work[3 * MOST_POINTS];
    int int_work[5 * MOST_POINTS];
    for (size_t i = 0; i < count; i++)
        points[i] = sorted->items[(2 * i + 1) * sorted->count / (2 * count)];
    return gsl_stats_Qn_from_sorted_data(points, 1, count, work, int_work);
}

/* Marks the peers near the median. */
static void mark_ordinary(struct peer *peers, size_t count, enum statistic statistic, double z)
{
    g_auto(auto_values) shares = {0};
    for (size_t i = 0; i < count; i++)
        if (isfinite(share_of(&peers[i].alone.of[statistic])))
            values_add(&shares, share_of(&peers[i].alone.of[statistic]));
    values_sort(&shares);
    double centre = NAN, scale = 0;
    if (shares.count >= FEWEST_PEERS) {
        centre = shares.items[(shares.count - 1) / 2];
        scale = scale_of(&shares);
    }
    for (size_t i = 0; i < count; i++) {
        const struct change *change = &peers[i].alone.of[statistic];
        peers[i].ordinary =
            fabs(share_of(change) - centre) <= z * fmax(scale, change->by.error / change->base);
    }
}

static struct common_change find_common_change(const struct peer *peers, size_t count,
                                               enum statistic statistic, double tail)
{
    g_auto(auto_values) shares = {0};
    double own_variance = 0;
    for (size_t i = 0; i < count; i++) {
        const struct change *change = &peers[i].alone.of[statistic];
        if (peers[i].ordinary) {
            values_add(&shares, share_of(change));
            own_variance += pow(change->by.error / change->base, 2);
        }
    }
    if (shares.count < FEWEST_PEERS)
        return (struct common_change){0};
    const double n = (double)shares.count, sd = gsl_stats_sd(shares.items, 1, shares.count);
    const double error = fmax(sd / sqrt(n), sqrt(own_variance) / n), dof = fmin(n - 1, MOST_DOF);
    return (struct common_change){
        .hosts = shares.count,
        .change = gsl_stats_mean(shares.items, 1, shares.count),
        .error = error,
        .half_width = fmax(student_critical(tail, n - 1) * sd / sqrt(n),
                           student_critical(tail, INFINITY) * error),
        .scatter = sd * sqrt(dof / gsl_cdf_chisq_Pinv(1 - SCATTER_CONFIDENCE, dof)),
    };
}

/* The variance between hosts takes the place of the host's own where it is greater. */
static void widen(struct change *change, double scatter, double z)
{
    const double value = change->by.value, error = scatter * change->base;
    change->by = estimate_of(value, fmax(change->by.error, error), change->by.dof);
    change->least = fmin(change->least, value - z * error);
    change->most = fmax(change->most, value + z * error);
    change->excused = fmin(change->excused, change->most - (value + z * error));
}

/* Whether the host's own change is so large that the cohort's pass must not cover it. */
static bool could_hide(const struct change *change)
{
    const double own_doubt = isnan(change->by.error) ? 0 : 2 * change->by.error;
    return change->by.value + own_doubt >
           fmax(MOST_MARGINS_HIDDEN * change->margin, change->accepted + change->margin);
}

/* Applies the cohort's scatter and mean to each host. Returns how many hosts that mean is of. */
static size_t share_statistic(struct peer *peers, size_t count, enum statistic statistic,
                              double tail)
{
    const double z = student_critical(tail, INFINITY);
    mark_ordinary(peers, count, statistic, z);
    const struct common_change common = find_common_change(peers, count, statistic, tail);
    for (struct peer *peer = peers; common.hosts && peer < peers + count; peer++) {
        if (!peer->member.is_subject)
            continue;
        struct change *own = &peer->member.difference->of[statistic];
        struct change *shared = &peer->as_cohort.of[statistic];
        const double change = common.change * own->base;
        const bool inherits = peer->ordinary && (change > change_limit(own) || !could_hide(own));
        widen(own, common.scatter, z);
        *shared = *own;
        if (inherits) {
            shared->by = estimate_of(change, common.error * own->base, (double)common.hosts - 1);
            shared->least = change - common.half_width * own->base;
            shared->most = change + common.half_width * own->base;
            shared->excused = 0;
        }
    }
    return common.hosts;
}

static bool cohort_can_decide(const struct peer *peer)
{
    const struct change *own = &peer->alone.of[peer->as_cohort.by_mean ? MEAN : TYPICAL];
    if (peer->as_cohort.verdict == VERDICT_SLOWER)
        return own->by.value >= FEWEST_MARGINS_BLAMED * own->margin;
    return peer->as_cohort.verdict != VERDICT_INCONCLUSIVE;
}

/* `hosts` is 0 when the others went through another change. */
static void settle(struct peer *peer, size_t hosts)
{
    struct difference *own = peer->member.difference;
    difference_decide(own);
    difference_decide(&peer->as_cohort);
    if (own->verdict != VERDICT_INCONCLUSIVE)
        return;
    if (hosts && cohort_can_decide(peer)) {
        own->verdict = peer->as_cohort.verdict;
        own->by_mean = peer->as_cohort.by_mean;
        own->peers = (uint32_t)hosts;
    } else if (verdict_passes(peer->alone.verdict)) {
        /* The wider bounds are there to stop false alarms, not to fail what would pass alone. */
        *own = peer->alone;
    }
}

void cohort_judge(const struct cohort_member *members, size_t count, size_t rows_judged, bool alike)
{
    g_autofree struct peer *peers = g_new(struct peer, count);
    for (size_t i = 0; i < count; i++)
        peers[i] = (struct peer){members[i], *members[i].difference, *members[i].difference, false};
    const size_t hosts = share_statistic(peers, count, TYPICAL, change_tail(rows_judged));
    if (!hosts)
        return;
    share_statistic(peers, count, MEAN, change_tail(rows_judged));
    for (size_t i = 0; i < count; i++)
        if (members[i].is_subject)
            settle(&peers[i], alike ? hosts : 0);
}

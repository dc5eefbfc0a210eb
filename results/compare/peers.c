/*
 * Hosts of one CPU model that went through the same change are repeats of one experiment, each
 * with boots of its own. Their scatter widens every host's interval, and their mean settles the
 * hosts that are unsure and ordinary. A host that stands out answers for itself.
 */
#include <gsl/gsl_cdf.h>
#include <gsl/gsl_sort_double.h>
#include <gsl/gsl_statistics_double.h>
#include <stdlib.h>

#include "results/compare/comparison.h"
#include "results/compare/student.h"

enum { FEWEST_PEERS = 3 };
/* Few hosts may agree by luck: their scatter is raised to its upper bound at this confidence. */
#define SCATTER_CONFIDENCE 0.9
/* However many hosts there are, their scatter is not quite normal, so never known exactly. */
#define MOST_SCATTER_DOF 100.0
/* A host passes on its peers' word only if its own change is clearly under this many margins, */
#define MOST_MARGINS_HIDDEN 3.0
/* and fails on their word only if its own change is over this many. */
#define FEWEST_MARGINS_BLAMED 0.5

struct member {
    struct compared_row *row;
    struct timing as_peers; /* with the common change in place of its own, where it is ordinary */
    bool ordinary;
};

static double share_of(const struct change *change)
{
    return change->difference.value / change->base;
}

/* Marks the members near the median. Qn, unlike the MAD, holds up when half the hosts moved. */
static void mark_ordinary(struct member *members, size_t count, enum statistic statistic, double z)
{
    double *sorted = xcalloc(4 * count, sizeof *sorted);
    int *work = xcalloc(5 * count, sizeof *work);
    size_t usable = 0;
    for (size_t i = 0; i < count; i++)
        if (isfinite(share_of(&members[i].row->timing.of[statistic])))
            sorted[usable++] = share_of(&members[i].row->timing.of[statistic]);
    gsl_sort(sorted, 1, usable);
    const double centre = usable < FEWEST_PEERS ? NAN : sorted[(usable - 1) / 2];
    const double scale =
        known(centre) ? gsl_stats_Qn_from_sorted_data(sorted, 1, usable, sorted + count, work) : 0;
    for (size_t i = 0; i < count; i++) {
        const struct change *change = &members[i].row->timing.of[statistic];
        members[i].ordinary =
            fabs(share_of(change) - centre) <= z * fmax(scale, change->error / change->base);
    }
    free(sorted);
    free(work);
}

static void widen(struct change *change, double scatter, double z)
{
    struct estimate *difference = &change->difference;
    change->error = fmax(change->error, scatter * change->base);
    difference->lo = fmin(difference->lo, difference->value - z * scatter * change->base);
    difference->hi = fmax(difference->hi, difference->value + z * scatter * change->base);
}

static bool could_hide(const struct change *change)
{
    const double own_doubt = known(change->error) ? 2 * change->error : 0;
    return change->difference.value + own_doubt >
           fmax(MOST_MARGINS_HIDDEN * change->margin, change->accepted + change->margin);
}

/* Returns how many hosts stand behind the common change. */
static size_t share_statistic(struct member *members, size_t count, enum statistic statistic,
                              double tail)
{
    const double z = critical_t(tail, INFINITY);
    mark_ordinary(members, count, statistic, z);
    double *shares = xcalloc(count, sizeof *shares);
    double own_variance = 0;
    size_t peers = 0;
    for (size_t i = 0; i < count; i++) {
        const struct change *change = &members[i].row->timing.of[statistic];
        if (members[i].ordinary) {
            shares[peers++] = share_of(change);
            own_variance += pow(change->error / change->base, 2);
        }
    }
    const double n = (double)peers, common = gsl_stats_mean(shares, 1, peers);
    const double scatter = peers < FEWEST_PEERS ? NAN : gsl_stats_sd_m(shares, 1, peers, common);
    free(shares);
    if (!known(scatter))
        return 0;
    const double dof = fmin(n - 1, MOST_SCATTER_DOF);
    const double bound = scatter * sqrt(dof / gsl_cdf_chisq_Pinv(1 - SCATTER_CONFIDENCE, dof));
    const double error = fmax(scatter / sqrt(n), sqrt(own_variance) / n);
    const double reach = fmax(critical_t(tail, n - 1) * scatter / sqrt(n), z * error);
    for (size_t i = 0; i < count; i++) {
        struct change *own = &members[i].row->timing.of[statistic];
        struct change *as_peers = &members[i].as_peers.of[statistic];
        const bool is_rise = common * own->base > fmax(own->margin, own->accepted);
        const bool inherits = members[i].ordinary && (is_rise || !could_hide(own));
        widen(own, bound, z);
        *as_peers = *own;
        if (!inherits)
            continue;
        as_peers->error = error * own->base;
        as_peers->difference = (struct estimate){common * own->base, (common - reach) * own->base,
                                                 (common + reach) * own->base};
    }
    return peers;
}

static void settle(struct member *member, size_t peers)
{
    struct compared_row *row = member->row;
    decide_timing(&row->timing);
    decide_timing(&member->as_peers);
    row->verdict = row->timing.verdict;
    const enum verdict common = member->as_peers.verdict;
    const struct change *own = &row->timing.of[member->as_peers.by_mean ? MEAN : TYPICAL];
    if (row->verdict != VERDICT_INCONCLUSIVE || common == VERDICT_INCONCLUSIVE)
        return;
    if (common == VERDICT_SLOWER && own->difference.value < FEWEST_MARGINS_BLAMED * own->margin)
        return;
    row->verdict = common;
    row->timing.by_mean = member->as_peers.by_mean;
    row->peers = (uint32_t)peers;
}

static void consult_on_row(struct compared_row *const *rows, size_t count, double tail)
{
    struct member *members = xcalloc(count, sizeof *members);
    for (size_t i = 0; i < count; i++)
        members[i] = (struct member){rows[i], rows[i]->timing, false};
    const size_t peers = share_statistic(members, count, TYPICAL, tail);
    if (peers)
        share_statistic(members, count, MEAN, tail);
    for (size_t i = 0; peers && i < count; i++)
        settle(&members[i], peers);
    free(members);
}

static int row_order(const struct compared_row *a, const struct compared_row *b)
{
    const int order = key_compare(a->key, b->key);
    return order ? order : (int)a->timing.unit - (int)b->timing.unit;
}

static int by_row(const void *left, const void *right)
{
    return row_order(*(struct compared_row *const *)left, *(struct compared_row *const *)right);
}

/* A distrusted timing says nothing of its peers, nor they of it. */
static bool can_take_part(const struct compared_row *row)
{
    return row->timed && row->timing.distrust == DOUBT_NONE &&
           row->verdict == row->timing.verdict &&
           pooled_entry(&row->side[BASE]) == pooled_entry(&row->side[NEW]);
}

struct candidate {
    char *history;
    struct pair *pair;
};

static void consult_cohort(const struct candidate *cohort, size_t hosts, double tail)
{
    struct compared_row **rows = NULL;
    size_t count = 0;
    for (size_t h = 0; h < hosts; h++) {
        struct pair *pair = cohort[h].pair;
        pair->peers = hosts;
        for (size_t i = 0; i < pair->row_count; i++)
            if (can_take_part(&pair->rows[i]))
                *APPEND(rows, count) = &pair->rows[i];
    }
    if (!rows)
        return;
    qsort(rows, count, sizeof(struct compared_row *), by_row);
    for (size_t first = 0, end = 0; first < count; first = end) {
        while (end < count && row_order(rows[first], rows[end]) == 0)
            end++;
        consult_on_row(rows + first, end - first, tail);
    }
    free(rows);
}

/* Equal for hosts of one CPU model whose machines changed in the same way. */
static char *history_of(const struct pair *pair)
{
    char *history =
        xasprintf("%s\n%s", pair_cpu_model(pair), meta_get(pair_result(pair, NEW), "cpu.id"));
    for (size_t i = 0; i < pair->differences.count; i++) {
        const struct difference *item = &pair->differences.items[i];
        append_text(&history, "\n%s\n%s\n%s", item->key, item->base, item->new);
    }
    return history;
}

static int by_history(const void *left, const void *right)
{
    const struct candidate *a = left, *b = right;
    const int order = strcmp(a->history, b->history);
    return order ? order : (a->pair > b->pair) - (a->pair < b->pair);
}

void consult_peers(struct comparison *comparison)
{
    struct candidate *all = xcalloc(comparison->pair_count, sizeof *all);
    size_t count = 0;
    for (size_t i = 0; i < comparison->pair_count; i++) {
        struct pair *pair = &comparison->pairs[i];
        if (pair->row_count && *pair_cpu_model(pair))
            all[count++] = (struct candidate){history_of(pair), pair};
    }
    qsort(all, count, sizeof *all, by_history);
    for (size_t first = 0, end = 0; first < count; first = end) {
        while (end < count && equal(all[first].history, all[end].history))
            end++;
        if (end - first >= FEWEST_PEERS)
            consult_cohort(all + first, end - first, row_tail(comparison->rows_judged));
    }
    for (size_t i = 0; i < count; i++)
        free(all[i].history);
    free(all);
}

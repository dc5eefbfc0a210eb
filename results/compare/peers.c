/*
 * Hosts of one CPU model that went through the same change are repeats of one experiment, each
 * with boots of its own. Their scatter widens every host's interval, and their mean settles the
 * hosts that are unsure and ordinary. A host that stands out answers for itself. So does one
 * whose change too few others share, though the scatter of its CPU model widens its interval too.
 */
#include <gsl/gsl_cdf.h>
#include <gsl/gsl_sort_double.h>
#include <gsl/gsl_statistics_double.h>
#include <stdlib.h>

#include "results/compare/comparison.h"
#include "results/compare/student.h"
#include "results/meta.h"
#include "util/memory.h"
#include "util/text.h"
#include "util/text_map.h"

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
    bool is_subject;        /* else it only stands by, to show how far boots scatter */
    struct timing alone;    /* as it was judged by itself */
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
    double *sorted = g_malloc0_n(4 * count, sizeof *sorted);
    int *work = g_malloc0_n(5 * count, sizeof *work);
    size_t usable = 0;
    for (size_t i = 0; i < count; i++)
        if (isfinite(share_of(&members[i].row->timing.of[statistic])))
            sorted[usable++] = share_of(&members[i].row->timing.of[statistic]);
    gsl_sort(sorted, 1, usable);
    const double centre = usable < FEWEST_PEERS ? NAN : sorted[(usable - 1) / 2];
    const double scale =
        !isnan(centre) ? gsl_stats_Qn_from_sorted_data(sorted, 1, usable, sorted + count, work) : 0;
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
    const double own_doubt = !isnan(change->error) ? 2 * change->error : 0;
    return change->difference.value + own_doubt >
           fmax(MOST_MARGINS_HIDDEN * change->margin, change->accepted + change->margin);
}

/* What the ordinary members have in common; all as shares of the base. */
struct consensus {
    size_t hosts; /* 0 when they are too few */
    double change, error, reach;
    double scatter; /* among hosts, at its upper bound */
};

static struct consensus find_consensus(const struct member *members, size_t count,
                                       enum statistic statistic, double tail)
{
    double *shares = g_malloc0_n(count, sizeof *shares);
    double own_variance = 0;
    size_t hosts = 0;
    for (size_t i = 0; i < count; i++) {
        const struct change *change = &members[i].alone.of[statistic];
        if (members[i].ordinary) {
            shares[hosts++] = share_of(change);
            own_variance += pow(change->error / change->base, 2);
        }
    }
    struct consensus common = {0};
    if (hosts >= FEWEST_PEERS) {
        const double n = (double)hosts, sd = gsl_stats_sd(shares, 1, hosts);
        const double dof = fmin(n - 1, MOST_SCATTER_DOF);
        common.hosts = hosts;
        common.change = gsl_stats_mean(shares, 1, hosts);
        common.error = fmax(sd / sqrt(n), sqrt(own_variance) / n);
        common.reach =
            fmax(critical_t(tail, n - 1) * sd / sqrt(n), critical_t(tail, INFINITY) * common.error);
        common.scatter = sd * sqrt(dof / gsl_cdf_chisq_Pinv(1 - SCATTER_CONFIDENCE, dof));
    }
    free(shares);
    return common;
}

/* Returns how many hosts stand behind the common change. */
static size_t share_statistic(struct member *members, size_t count, enum statistic statistic,
                              double tail)
{
    const double z = critical_t(tail, INFINITY);
    mark_ordinary(members, count, statistic, z);
    const struct consensus common = find_consensus(members, count, statistic, tail);
    for (size_t i = 0; common.hosts && i < count; i++) {
        if (!members[i].is_subject)
            continue;
        struct change *own = &members[i].row->timing.of[statistic];
        struct change *as_peers = &members[i].as_peers.of[statistic];
        const double change = common.change * own->base, reach = common.reach * own->base;
        const bool is_rise = change > fmax(own->margin, own->accepted);
        const bool inherits = members[i].ordinary && (is_rise || !could_hide(own));
        widen(own, common.scatter, z);
        *as_peers = *own;
        if (inherits) {
            as_peers->error = common.error * own->base;
            as_peers->difference = (struct estimate){change, change - reach, change + reach};
        }
    }
    return common.hosts;
}

static bool peers_can_decide(const struct member *member)
{
    const struct change *own = &member->alone.of[member->as_peers.by_mean ? MEAN : TYPICAL];
    if (member->as_peers.verdict == VERDICT_SLOWER)
        return own->difference.value >= FEWEST_MARGINS_BLAMED * own->margin;
    return member->as_peers.verdict != VERDICT_INCONCLUSIVE;
}

/* `peers` is 0 when they went through another change, and so cannot speak for this host. */
static void settle(struct member *member, size_t peers)
{
    struct compared_row *row = member->row;
    decide_timing(&row->timing);
    decide_timing(&member->as_peers);
    row->verdict = row->timing.verdict;
    if (row->verdict != VERDICT_INCONCLUSIVE)
        return;
    if (peers && peers_can_decide(member)) {
        row->verdict = member->as_peers.verdict;
        row->timing.by_mean = member->as_peers.by_mean;
        row->peers = (uint32_t)peers;
    } else if (verdict_status(member->alone.verdict) == EXIT_FINE) {
        /* The widening is there to stop false alarms, not to fail what would pass alone. */
        row->timing = member->alone;
        row->verdict = member->alone.verdict;
    }
}

struct seat {
    struct compared_row *row;
    bool is_subject;
};

static void consult_on_row(const struct seat *seats, size_t count, double tail, bool alike)
{
    struct member *members = g_malloc0_n(count, sizeof *members);
    for (size_t i = 0; i < count; i++) {
        struct compared_row *row = seats[i].row;
        members[i] = (struct member){row, seats[i].is_subject, row->timing, row->timing, false};
    }
    const size_t peers = share_statistic(members, count, TYPICAL, tail);
    if (peers)
        share_statistic(members, count, MEAN, tail);
    for (size_t i = 0; peers && i < count; i++)
        if (members[i].is_subject)
            settle(&members[i], alike ? peers : 0);
    free(members);
}

/* A distrusted timing says nothing of its peers, nor they of it. */
static bool can_take_part(const struct compared_row *row)
{
    return row->timed && row->timing.distrust == DOUBT_NONE &&
           row->verdict == row->timing.verdict &&
           pooled_entry(&row->side[BASE]) == pooled_entry(&row->side[NEW]);
}

struct candidate {
    struct pair *pair;
    char *model;
    char *history; /* equal for hosts whose machines changed in the same way */
    bool has_cohort;
};

/* The hosts' timings of one row, in one unit. */
struct hearing {
    struct seat *seats;
    size_t count;
};

/* The subjects are all the hosts if they are `alike`, and else those without a cohort. */
static void consult(const struct candidate *hosts, size_t count, double tail, bool alike)
{
    struct text_map index = {0};
    struct hearing *hearings = NULL;
    size_t hearing_count = 0;
    for (size_t h = 0; h < count; h++) {
        struct pair *pair = hosts[h].pair;
        pair->has_peers = true;
        for (size_t i = 0; i < pair->row_count; i++) {
            struct compared_row *row = &pair->rows[i];
            const struct key *key = row->key;
            if (!can_take_part(row))
                continue;
            char *name =
                g_strdup_printf("%s\n%s\n%s\n%s\n%s\n%u %d", key->on[AXIS_CASE], key->on[AXIS_PATH],
                                key->on[AXIS_CONDITION], key->on[AXIS_WORKER], key->on[AXIS_CPU],
                                key_threads(key), row->timing.unit);
            size_t which = hearing_count;
            if (text_map_add(&index, name, &which) || !hearings)
                (void)APPEND(hearings, hearing_count);
            *APPEND(hearings[which].seats, hearings[which].count) =
                (struct seat){row, alike || !hosts[h].has_cohort};
            free(name);
        }
    }
    for (size_t i = 0; i < hearing_count; i++) {
        consult_on_row(hearings[i].seats, hearings[i].count, tail, alike);
        free(hearings[i].seats);
    }
    free(hearings);
    text_map_free(&index);
}

static size_t cohort_size(const struct candidate *hosts, size_t count)
{
    size_t size = 1;
    while (size < count && g_str_equal(hosts->history, hosts[size].history))
        size++;
    return size;
}

static void consult_model(struct candidate *hosts, size_t count, double tail)
{
    bool any_alone = false;
    for (size_t first = 0, size; first < count; first += size) {
        size = cohort_size(hosts + first, count - first);
        any_alone |= size < FEWEST_PEERS;
        for (size_t i = first; i < first + size; i++)
            hosts[i].has_cohort = size >= FEWEST_PEERS;
    }
    if (any_alone && count >= FEWEST_PEERS)
        consult(hosts, count, tail, false);
    for (size_t first = 0, size; first < count; first += size) {
        size = cohort_size(hosts + first, count - first);
        if (hosts[first].has_cohort)
            consult(hosts + first, size, tail, true);
    }
}

static struct candidate candidate_of(struct pair *pair)
{
    struct candidate host = {.pair = pair, .history = g_strdup("")};
    host.model =
        g_strdup_printf("%s\n%s", pair_cpu_model(pair), meta_get(pair_result(pair, NEW), "cpu.id"));
    for (size_t i = 0; i < pair->differences.count; i++) {
        const struct difference *item = &pair->differences.items[i];
        text_append(&host.history, "%s\n%s\n%s\n", item->key, item->base, item->new);
    }
    return host;
}

static int by_model_and_history(const void *left, const void *right)
{
    const struct candidate *a = left, *b = right;
    int order = strcmp(a->model, b->model);
    order = order ? order : strcmp(a->history, b->history);
    return order ? order : (a->pair > b->pair) - (a->pair < b->pair);
}

void consult_peers(struct comparison *comparison)
{
    struct candidate *all = g_malloc0_n(comparison->pair_count, sizeof *all);
    size_t count = 0;
    for (size_t i = 0; i < comparison->pair_count; i++) {
        struct pair *pair = &comparison->pairs[i];
        if (pair->row_count && *pair_cpu_model(pair))
            all[count++] = candidate_of(pair);
    }
    qsort(all, count, sizeof *all, by_model_and_history);
    for (size_t first = 0, end = 0; first < count; first = end) {
        while (end < count && g_str_equal(all[first].model, all[end].model))
            end++;
        consult_model(all + first, end - first, row_tail(comparison->rows_judged));
    }
    for (size_t i = 0; i < count; i++) {
        free(all[i].model);
        free(all[i].history);
    }
    free(all);
}

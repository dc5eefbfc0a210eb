#include "results/analysis/fleet.h"

#include "results/meta.h"
#include "results/stats/cohort.h"
#include "results/stats/constants.h"
#include "util/memory.h"
#include "util/text.h"

/* Its text is interned. */
struct fleet_host {
    struct pair *pair;
    const char *model, *changes;
    bool has_cohort;
};

/* The hosts' differences in one row and one unit. */
struct members {
    struct cohort_member *items;
    size_t count;
};

/* Only an undisturbed time that alone decided the row says anything of other hosts, and it does so
 * as a share of the cost. */
static bool takes_part(const struct compared *row)
{
    return row->timed && row->difference.disturbance == DOUBT_NONE && !row->gap &&
           !row->near_zero && !look_is_repeated(row->difference.look) &&
           (row->verdict == row->difference.verdict || verdict_passes(row->verdict)) &&
           side_entry(&row->side[BASE]) == side_entry(&row->side[NEW]);
}

/* The subjects are all the hosts if they are `alike`, and else those without a cohort. */
static void judge_in_unit(const struct fleet_host *hosts, size_t count, enum unit unit,
                          size_t rows_judged, bool alike)
{
    g_auto(auto_keys) keys = {0};
    g_autofree struct members *by_row = NULL;
    size_t rows = 0;
    for (const struct fleet_host *host = hosts; host < hosts + count; host++) {
        for (size_t i = 0; i < host->pair->row_count; i++) {
            struct compared *row = &host->pair->rows[i];
            if (!takes_part(row) || row->difference.unit != unit)
                continue;
            const size_t at = keys_add(&keys, row->row->key);
            struct members *members = at < rows ? &by_row[at] : APPEND(by_row, rows);
            *APPEND(members->items, members->count) =
                (struct cohort_member){&row->difference, alike || !host->has_cohort};
        }
    }
    for (size_t i = 0; i < rows; i++) {
        cohort_judge(by_row[i].items, by_row[i].count, rows_judged, alike);
        g_free(by_row[i].items);
    }
}

static void judge_together(const struct fleet_host *hosts, size_t count, size_t rows_judged,
                           bool alike)
{
    for (enum unit unit = 0; unit < UNIT_COUNT; unit++)
        judge_in_unit(hosts, count, unit, rows_judged, alike);
    for (const struct fleet_host *host = hosts; host < hosts + count; host++) {
        host->pair->has_peers = true;
        for (size_t i = 0; i < host->pair->row_count; i++)
            host->pair->rows[i].verdict = compared_verdict(&host->pair->rows[i]);
    }
}

static size_t cohort_size(const struct fleet_host *hosts, size_t count)
{
    size_t size = 1;
    while (size < count && hosts[size].changes == hosts->changes)
        size++;
    return size;
}

static void judge_model(struct fleet_host *hosts, size_t count, size_t rows_judged)
{
    bool any_alone = false;
    for (size_t first = 0, size; first < count; first += size) {
        size = cohort_size(hosts + first, count - first);
        any_alone |= size < FEWEST_PEERS;
        for (size_t i = first; i < first + size; i++)
            hosts[i].has_cohort = size >= FEWEST_PEERS;
    }
    if (any_alone && count >= FEWEST_PEERS)
        judge_together(hosts, count, rows_judged, false);
    for (size_t first = 0, size; first < count; first += size) {
        size = cohort_size(hosts + first, count - first);
        if (hosts[first].has_cohort)
            judge_together(hosts + first, size, rows_judged, true);
    }
}

static struct fleet_host host_of(struct pair *pair)
{
    g_autofree char *model =
        g_strjoin("\n", pair_cpu_model(pair), meta_get(pair_result(pair, NEW), "cpu.id"), NULL);
    g_autoptr(GString) changes = g_string_new("");
    for (size_t i = 0; i < pair->changes.count; i++) {
        const struct setting_change *item = &pair->changes.items[i];
        /* The configuration adds nothing to the kernel's build, and not every host can read it. */
        if (!item->fleet_wide && !(item->may_lack && item->aspect == ASPECT_KERNEL))
            g_string_append_printf(changes, "%s\n%s\n%s\n", item->key, item->base, item->new);
    }
    return (struct fleet_host){pair, text_intern(model), text_intern(changes->str), false};
}

static int by_model_and_changes(const void *left, const void *right)
{
    const struct fleet_host *a = left, *b = right;
    const int order = strcmp(a->model, b->model) ?: strcmp(a->changes, b->changes);
    return order ?: (a->pair > b->pair) - (a->pair < b->pair);
}

static bool is_fleet_wide(const struct pair *pairs, size_t count,
                          const struct setting_change *change)
{
    bool some_lack = false;
    for (const struct pair *pair = pairs; pair < pairs + count; pair++) {
        if (!pair_has_both_sides(pair))
            continue;
        const char *base = meta_get(pair_result(pair, BASE), change->key),
                   *new = meta_get(pair_result(pair, NEW), change->key);
        if (!*base || !*new)
            some_lack = true;
        else if (!g_str_equal(base, change->base) || !g_str_equal(new, change->new))
            return false;
    }
    return some_lack;
}

/* Such a change would only tell the hosts that can see it from those that cannot. */
static void mark_fleet_wide_changes(struct pair *pairs, size_t count)
{
    g_autoptr(GHashTable) seen = g_hash_table_new(g_str_hash, g_str_equal);
    for (const struct pair *pair = pairs; pair < pairs + count; pair++) {
        for (size_t i = 0; i < pair->changes.count; i++) {
            struct setting_change *change = &pair->changes.items[i];
            const struct setting_change *first = g_hash_table_lookup(seen, change->key);
            change->fleet_wide =
                first ? first->fleet_wide : change->may_lack && is_fleet_wide(pairs, count, change);
            g_hash_table_insert(seen, (void *)change->key, change);
        }
    }
}

/*
 * A traced host's changes are the tracer's, and say nothing of its peers. A count does not depend
 * on the host, so others can neither vouch for it nor cast doubt on it.
 */
static bool can_be_peer(const struct pair *pair)
{
    return pair->row_count && !pair->counted && *pair_cpu_model(pair) &&
           !side_is_traced(&pair->side[BASE]) && !side_is_traced(&pair->side[NEW]);
}

void fleet_judge_by_cohorts(struct pair *pairs, size_t count, size_t rows_judged)
{
    g_autofree struct fleet_host *hosts = g_new(struct fleet_host, count);
    size_t used = 0;
    mark_fleet_wide_changes(pairs, count);
    for (size_t i = 0; i < count; i++)
        if (can_be_peer(&pairs[i]))
            hosts[used++] = host_of(&pairs[i]);
    qsort(hosts, used, sizeof *hosts, by_model_and_changes);
    for (size_t first = 0, end = 0; first < used; first = end) {
        while (end < used && hosts[end].model == hosts[first].model)
            end++;
        judge_model(hosts + first, end - first, rows_judged);
    }
}

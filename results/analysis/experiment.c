#include "results/analysis/experiment.h"

#include "results/meta.h"
#include "results/stats/values.h"
#include "util/memory.h"

/* 0 where the run has none. */
static uint32_t number_of(const struct result *run)
{
    const double number = meta_number(run, "boot.number");
    return number >= 1 && number <= UINT32_MAX ? (uint32_t)number : 0;
}

static int by_number(const void *left, const void *right)
{
    const uint32_t a = number_of(*(const struct result *const *)left),
                   b = number_of(*(const struct result *const *)right);
    return (a > b) - (a < b);
}

static struct subset in_pair_order(const struct side *side)
{
    struct subset runs = {0};
    for (size_t i = 0; i < side->runs.count; i++)
        *APPEND(runs.results, runs.count) = side->runs.results[i];
    if (runs.count)
        qsort(runs.results, runs.count, sizeof(const struct result *), by_number);
    return runs;
}

bool experiment_made(const struct result *run)
{
    return *meta_get(run, "boot.experiment");
}

/* Whether all its runs are numbered boots of one side of one experiment. */
static bool is_one_series(const struct side *side)
{
    for (size_t i = 0; i < side->runs.count; i++) {
        const struct result *run = side->runs.results[i];
        if (!experiment_made(run) || !number_of(run) ||
            !meta_agrees(run, side_result(side), "boot.experiment") ||
            !meta_agrees(run, side_result(side), "boot.side"))
            return false;
    }
    return side->runs.count;
}

static void count_pairs(struct experiment *experiment, const struct side sides[SIDES])
{
    g_autoptr(GHashTable) of_base = g_hash_table_new(NULL, NULL);
    g_autoptr(GHashTable) of_new = g_hash_table_new(NULL, NULL);
    for (int side = 0; side < SIDES; side++) {
        for (size_t i = 0; i < sides[side].runs.count; i++) {
            const uint32_t number = number_of(sides[side].runs.results[i]);
            if (!g_hash_table_add(side == BASE ? of_base : of_new, GUINT_TO_POINTER(number)))
                continue;
            experiment->boots[side]++;
            experiment->begun = MAX(experiment->begun, number);
            experiment->pairs +=
                side == NEW && g_hash_table_contains(of_base, GUINT_TO_POINTER(number));
        }
    }
}

struct experiment experiment_of(const struct side sides[SIDES])
{
    const struct result *base = side_result(&sides[BASE]), *new = side_result(&sides[NEW]);
    struct experiment experiment = {.between_boots = {NAN, NAN}, .within_pairs = {NAN, NAN}};
    experiment.paired = is_one_series(&sides[BASE]) && is_one_series(&sides[NEW]) &&
                        meta_agrees(base, new, "boot.experiment") &&
                        !meta_agrees(base, new, "boot.side");
    if (experiment.paired) {
        experiment.swapped = meta_is(base, "boot.side", "new");
        count_pairs(&experiment, sides);
    }
    return experiment;
}

/* For each of `keys`, the runs that the side's figures rest on: the quiet ones, if any is. */
static struct paired_runs *gather(const struct side *side, const struct keys *keys,
                                  const struct pooled_row *rows)
{
    struct paired_runs *gathered = g_new0(struct paired_runs, keys->count);
    const struct subset runs = in_pair_order(side);
    for (size_t i = 0; i < runs.count; i++) {
        const struct result *run = runs.results[i];
        const bool emulated = meta_is_emulated(run), first = meta_is(run, "boot.order", "1");
        const uint32_t number = number_of(run);
        EACH_ROW (row, run) {
            const size_t at = keys_find(keys, row->key);
            const enum quality quality = emulated ? QUALITY_EMULATED : row->quality;
            if (row->status == STATUS_OK &&
                (quality == QUALITY_QUIET || rows[at].pooled.quality != QUALITY_QUIET))
                *APPEND(gathered[at].items, gathered[at].count) =
                    (struct paired_run){{&row->figures, quality, row->revision, number}, first};
        }
    }
    g_free(runs.results);
    return gathered;
}

/* Among the rows that have a pair: to each side's figures, and to the differences. */
static void lend_scatter(struct paired *paired, struct pooled_row *const rows[SIDES], size_t count)
{
    g_autofree struct pooled **pooled = g_new(struct pooled *, count);
    for (int side = 0; side <= SIDES; side++) {
        size_t used = 0;
        for (size_t i = 0; i < count; i++)
            if (paired[i].differences.draws)
                pooled[used++] = side < SIDES ? &rows[side][i].pooled : &paired[i].differences;
        if (used)
            pool_allow_for_scatter(pooled, used);
    }
}

struct paired *experiment_pair_rows(const struct side sides[SIDES], const struct keys *keys,
                                    struct pooled_row *const rows[SIDES])
{
    g_autofree struct paired_runs *from = gather(&sides[BASE], keys, rows[BASE]);
    g_autofree struct paired_runs *to = gather(&sides[NEW], keys, rows[NEW]);
    struct paired *paired = g_new(struct paired, keys->count);
    for (size_t i = 0; i < keys->count; i++) {
        paired[i] = paired_pool(from[i], to[i], &rows[BASE][i].pooled, &rows[NEW][i].pooled);
        for (int side = 0; side < SIDES; side++)
            side_describe(&rows[side][i].seen, &rows[side][i].pooled);
        g_free(from[i].items);
        g_free(to[i].items);
    }
    lend_scatter(paired, rows, keys->count);
    return paired;
}

static struct variation variation_of(struct values *shares)
{
    values_sort(shares);
    return (struct variation){100 * values_quantile(shares, 0.5), 100 * values_quantile(shares, 1)};
}

void experiment_find_variation(struct experiment *experiment, const struct compared *rows,
                               const struct paired *paired, size_t count)
{
    g_auto(auto_values) between = {0}, within = {0};
    for (size_t i = 0; i < count; i++) {
        if (!rows[i].timed || rows[i].near_zero)
            continue;
        values_add(&between, paired[i].between_boots[rows[i].difference.unit]);
        values_add(&within, paired[i].within_pairs[rows[i].difference.unit]);
    }
    experiment->between_boots = variation_of(&between);
    experiment->within_pairs = variation_of(&within);
}

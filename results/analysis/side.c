#include "results/analysis/side.h"

#include "results/meta.h"
#include "results/setting.h"
#include "results/working_set.h"
#include "util/memory.h"
#include "util/random.h"

/* One row, as the runs are gone through boot by boot. */
struct gathering {
    struct repeat *repeats;
    size_t count;
    size_t boots, last_boot; /* that have the row */
};

static uint64_t mixed(uint64_t hash, uint64_t word)
{
    return random_next(&(uint64_t){hash ^ word});
}

/* Texts are interned, so their addresses stand for them. The order of the rows does not matter. */
static uint64_t fingerprint_of(const struct result *run)
{
    const char *const texts[] = {meta_get(run, "boot_hash"), meta_get(run, "date"),
                                 run->traces.failure, run->traces.verify_failure,
                                 run->traces.faults};
    uint64_t sum = 0;
    for (size_t i = 0; i < G_N_ELEMENTS(texts); i++)
        sum = mixed(sum, texts[i] && *texts[i] ? (uintptr_t)texts[i] : 0);
    EACH_ROW (row, run) {
        const struct figures *figures = &row->figures;
        const double costs[] = {figures->ns.value,           figures->cycles.value,
                                figures->ns_mean.value,      figures->cycles_mean.value,
                                figures->instructions.value, row->step.ns,
                                row->step.backwards,         row->skew.backwards};
        uint64_t words[G_N_ELEMENTS(costs)],
            hash = row->status | row->entry << 8 | row->quality << 16;
        memcpy(words, costs, sizeof words);
        for (size_t i = 0; i < G_N_ELEMENTS(words); i++)
            hash = mixed(hash, words[i]);
        for (enum axis axis = 0; axis < AXIS_COUNT; axis++)
            hash = mixed(hash, (uintptr_t)row->key.on[axis]);
        sum += hash;
    }
    return sum;
}

static const struct result *best_informed(struct subset runs)
{
    const struct result *best = NULL;
    for (size_t i = 0; i < runs.count; i++)
        if (!best ||
            (setting_says_more(runs.results[i], best) && !setting_says_more(best, runs.results[i])))
            best = runs.results[i];
    return best;
}

struct side side_of(struct subset results)
{
    struct side side = {.fingerprints = g_new(uint64_t, results.count)};
    g_autoptr(GHashTable) seen = g_hash_table_new(g_int64_hash, g_int64_equal);
    struct subset distinct = {0};
    for (size_t i = 0; i < results.count; i++) {
        const struct result *result = results.results[i];
        side.fingerprints[distinct.count] = fingerprint_of(result);
        if (result->absence)
            side.stand_in = side.stand_in ?: result;
        else if (g_hash_table_contains(seen, &side.fingerprints[distinct.count]))
            side.copies++;
        else if (g_hash_table_add(seen, &side.fingerprints[distinct.count]))
            *APPEND(distinct.results, distinct.count) = result;
    }
    side.boots = set_group(distinct, BY_BOOT);
    g_free(distinct.results);
    for (size_t boot = 0; boot < side.boots.count; boot++)
        for (size_t i = 0; i < side.boots.groups[boot].count; i++)
            *APPEND(side.runs.results, side.runs.count) = side.boots.groups[boot].results[i];
    side.speaker = best_informed(side.runs);
    return side;
}

bool side_is_traced(const struct side *side)
{
    for (size_t i = 0; i < side->runs.count; i++)
        if (meta_is_traced(side->runs.results[i]))
            return true;
    return false;
}

void side_free(struct side *side)
{
    g_free(side->runs.results);
    g_free(side->fingerprints);
    set_partition_free(&side->boots);
}

/* The evidence that a run of this kind records. */
static unsigned evidence_due(const struct repeat *run)
{
    static const unsigned by_quality[QUALITY_IMPORTED + 1] = {[QUALITY_QUIET] = ~0U,
                                                              [QUALITY_NOISY] = EVIDENCE_ESSENTIAL,
                                                              [QUALITY_FIXED] = EVIDENCE_MEAN};
    return by_quality[run->quality] & ~(run->revision == 1 ? EVIDENCE_WORKERS | EVIDENCE_GAPS : 0U);
}

static bool has_intervals(struct estimate ns, struct estimate cycles)
{
    return estimate_has_interval(ns) && (isnan(cycles.value) || estimate_has_interval(cycles));
}

/* Amid work a cost is a difference, and may come out as 0. Any other 0 is no measurement. */
static bool is_measured(const struct row *row, struct estimate cost)
{
    return cost.value > 0 || (cost.value == 0 && working_set_of(&row->key).size);
}

bool side_is_near_zero(const struct key *key, const struct pooled *row)
{
    /* From here on the 95% interval is within a quarter of the cost, and a ratio's is near linear.
     */
    static const double LEAST_ERRORS = 8;
    if (!working_set_of(key).size)
        return false;
    for (enum unit unit = 0; unit < UNIT_COUNT; unit++) {
        const struct cost *cost = &row->cost[unit][TYPICAL];
        if (cost->value <= LEAST_ERRORS * fmax(cost->error, 0))
            return true;
    }
    return false;
}

static void note_evidence(struct side_row *seen, const struct row *row, const struct repeat *run)
{
    const struct figures *figures = run->figures;
    const bool has_mean = run->quality == QUALITY_FIXED
                              ? figures->ns_mean.value > 0
                              : has_intervals(figures->ns_mean, figures->cycles_mean);
    const unsigned present = EVIDENCE_INTERVAL * has_intervals(figures->ns, figures->cycles) |
                             EVIDENCE_MEAN * has_mean |
                             EVIDENCE_WORKERS * !isnan(figures->workers) |
                             EVIDENCE_CYCLES * (is_measured(row, figures->cycles) &&
                                                is_measured(row, figures->cycles_mean)) |
                             EVIDENCE_WIDTH * !isnan(figures->width_floor) |
                             EVIDENCE_WINDOW * !isnan(figures->window_floor) |
                             EVIDENCE_GAPS * !isnan(figures->gap_share);
    seen->has |= (uint8_t)(evidence_due(run) & present);
    seen->lacks |= (uint8_t)(evidence_due(run) & ~present & (2 * EVIDENCE_GAPS - 1));
}

static void note_crossing(struct side_row *seen, const struct row *row)
{
    const uint32_t crossing = row->traits.crossing;
    const unsigned all = seen->crossings | 1U << crossing;
    seen->crossings = all & ((2U << CROSSING_VMEXIT) - 1);
    seen->uncounted |= !row_has(row, TRAIT_COUNTER) && crossing >= CROSSING_FAULT &&
                       crossing <= CROSSING_SWITCH && isnan(row->crossings_per_call);
}

static void add_row(const struct row *row, struct repeat run, struct side_row *seen,
                    struct gathering *gathering)
{
    gathering->boots += !seen->runs++ || gathering->last_boot != run.boot;
    gathering->last_boot = run.boot;
    if (row->status != STATUS_OK) {
        seen->unmeasured = side_failed(seen) ? seen->unmeasured : row_lasting(row);
        return;
    }
    seen->ok++;
    seen->user += row->entry == ENTRY_USER;
    seen->kernel += row->entry == ENTRY_KERNEL;
    seen->untimed |= run.quality < QUALITY_EMULATED && !is_measured(row, row->figures.ns);
    note_crossing(seen, row);
    note_evidence(seen, row, &run);
    *APPEND(gathering->repeats, gathering->count) = run;
}

static void add_run(const struct result *run, size_t boot, const struct keys *keys,
                    struct pooled_row *rows, struct gathering *gatherings)
{
    const bool emulated = meta_is_emulated(run);
    const bool exact = meta_is_exact(run);
    EACH_ROW (row, run) {
        const size_t at = keys_find(keys, row->key);
        const enum quality quality = emulated ? QUALITY_EMULATED : row->quality;
        add_row(row, (struct repeat){&row->figures, quality, row->revision, boot}, &rows[at].seen,
                &gatherings[at]);
        /* Only its interval says whether a count is exact. */
        rows[at].seen.untimed |=
            exact && row->status == STATUS_OK && !estimate_has_interval(row->figures.instructions);
    }
}

static void pool_row(struct pooled_row *row, const struct gathering *gathering, size_t boots)
{
    struct side_row *seen = &row->seen;
    const struct pooled *pooled = &row->pooled;
    row->pooled = pool_repeats(gathering->repeats, gathering->count);
    const struct repeat *noisy = pool_dearest_left_out(gathering->repeats, gathering->count);
    if (noisy) {
        row->left_out = g_new(struct pooled, 1);
        *row->left_out = pool_repeats(noisy, 1);
    }
    side_describe(seen, pooled);
    seen->absent = gathering->boots < boots;
    seen->left_out = noisy;
    seen->mostly_noisy = noisy && 2 * (size_t)seen->boots < gathering->boots;
}

void side_describe(struct side_row *seen, const struct pooled *pooled)
{
    seen->boots = pooled->across_boots ? pooled->draws : MIN(pooled->draws, 1);
    seen->quality = pooled->quality;
    seen->lost_cpu = pooled->lost_cpu;
}

struct pooled_row *side_pool(const struct side *side, const struct keys *keys)
{
    struct pooled_row *rows = g_new0(struct pooled_row, keys->count);
    g_autofree struct gathering *gatherings = g_new0(struct gathering, keys->count);
    for (size_t boot = 0; boot < side->boots.count; boot++)
        for (size_t i = 0; i < side->boots.groups[boot].count; i++)
            add_run(side->boots.groups[boot].results[i], boot, keys, rows, gatherings);
    g_autofree struct pooled **pooled = g_new(struct pooled *, keys->count);
    for (size_t i = 0; i < keys->count; i++) {
        pool_row(&rows[i], &gatherings[i], side->boots.count);
        pooled[i] = &rows[i].pooled;
        g_free(gatherings[i].repeats);
    }
    if (side->runs.count > 1)
        pool_allow_for_scatter(pooled, keys->count);
    return rows;
}

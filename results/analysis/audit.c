#include "results/analysis/audit.h"

#include "results/analysis/asked.h"
#include "results/analysis/clock_audit.h"
#include "results/analysis/slow_path.h"
#include "results/analysis/upgrade.h"
#include "results/counts.h"
#include "results/meta.h"
#include "util/text.h"

/* Machine check, bad page, oops, warning and soft lockup, in /proc/sys/kernel/tainted. */
enum { TAINTS_OF_TROUBLE = 1 << 4 | 1 << 5 | 1 << 7 | 1 << 9 | 1 << 14 };

/* 0 where the run does not say. */
static uint32_t count_in(const struct result *run, const char *key)
{
    return (uint32_t)fmin(fmax(meta_number(run, key), 0), UINT32_MAX);
}

static void audit_steadiness(struct pair *pair, int side, const struct result *run)
{
    if (meta_switched_clocksource(run))
        pair_object(pair, OBJECTION_UNSTEADY, side,
                    text_of("clocksource %s → %s", meta_get(run, "clocksource.before"),
                            meta_get(run, "clocksource.after")));
    else if (count_in(run, "entry.changed_rows"))
        pair_object(pair, OBJECTION_UNSTEADY, side,
                    "some calls began or ceased to enter the kernel");
}

/*
 * Of as many as the other side has, or as `boot` was to make. For an experiment that is only a
 * limit, and the pairs that it began are due. A failed boot is objected to apart.
 */
static size_t boots_lacking(const struct pair *pair, int side)
{
    const struct side *own = &pair->side[side];
    size_t expected = own->runs.count && !pair->imported ? pair->side[!side].boots.count : 0;
    for (size_t i = 0; i < own->runs.count; i++) {
        if (own->runs.results[i]->traces.failure)
            return 0;
        if (!experiment_made(own->runs.results[i]))
            expected = MAX(expected, count_in(own->runs.results[i], "boot.count"));
    }
    if (pair->experiment.paired)
        return pair->experiment.begun - pair->experiment.boots[side];
    return expected - MIN(expected, own->boots.count);
}

static void audit_side(struct pair *pair, int side)
{
    const struct side *own = &pair->side[side];
    if (own->stand_in || !own->runs.count)
        pair_object(pair, OBJECTION_ABSENT, side, own->stand_in ? own->stand_in->absence : "");
    if (own->stand_in && own->stand_in->traces.verify_failure)
        pair_object(pair, OBJECTION_VERIFY, side, own->stand_in->traces.verify_failure);
    size_t lost_workers = 0;
    for (size_t i = 0; i < own->runs.count; i++) {
        const struct result *run = own->runs.results[i];
        if (run->traces.failure)
            pair_object(pair, OBJECTION_RUN_FAILED, side, run->traces.failure);
        if (run->traces.verify_failure)
            pair_object(pair, OBJECTION_VERIFY, side, run->traces.verify_failure);
        if (meta_is_traced(run))
            pair_object(pair, OBJECTION_TRACED, side, "");
        if (meta_is_unpinned(run))
            pair_object(pair, REMARK_UNPINNED, side, meta_get(run, "cpu.pinning_note"));
        if (*meta_get(run, "skew.note"))
            pair_object(pair, REMARK_NO_SKEW, side, meta_get(run, "skew.note"));
        audit_steadiness(pair, side, run);
        lost_workers += count_in(run, "method.lost_workers");
    }
    pair_object_if_any(pair, CAVEAT_FEWER_BOOTS, side, boots_lacking(pair, side));
    pair_object_if_any(pair, CAVEAT_COPIES, side, own->copies);
    pair_object_if_any(pair, REMARK_LOST_WORKERS, side, lost_workers);
}

static bool share_a_result(const struct pair *pair)
{
    g_autoptr(GHashTable) runs = g_hash_table_new(g_int64_hash, g_int64_equal);
    for (int side = 0; side < SIDES; side++)
        for (size_t i = 0; i < pair->side[side].runs.count; i++)
            if (!g_hash_table_add(runs, &pair->side[side].fingerprints[i]))
                return true;
    return false;
}

static const struct record_kind {
    const char *name; /* of a file, or a meta key */
    uint32_t first_revision;
} record_kinds[] = {
    {"verify.ktap", 0},    {"doctor.json", 0}, {"clocksource.before", 0}, {"clocksource.after", 0},
    {"kernel.release", 0}, {"boot_hash", 0},   {"entry.changed_rows", 2}, {"kernel.tainted", 2},
};

static bool has_record(const struct result *run, const struct record_kind *kind)
{
    if (meta_revision(run) < kind->first_revision)
        return true;
    return g_str_equal(kind->name, "verify.ktap")   ? run->traces.verified
           : g_str_equal(kind->name, "doctor.json") ? run->traces.diagnosed
                                                    : *meta_get(run, kind->name);
}

static size_t runs_with(const struct side *side, const struct record_kind *kind)
{
    size_t count = 0;
    for (size_t i = 0; i < side->runs.count; i++)
        count += has_record(side->runs.results[i], kind);
    return count;
}

/* What could have shown trouble, where some runs have it and others do not. */
static void audit_records(struct pair *pair)
{
    for (int side = 0; side < SIDES; side++) {
        g_autofree char *lacking = NULL;
        for (size_t i = 0; i < G_N_ELEMENTS(record_kinds); i++) {
            const size_t own = runs_with(&pair->side[side], &record_kinds[i]);
            if (own < pair->side[side].runs.count &&
                (own || runs_with(&pair->side[!side], &record_kinds[i])))
                text_add(&lacking, ", ", "%s", record_kinds[i].name);
        }
        if (lacking)
            pair_object(pair, CAVEAT_UNRECORDED, side, text_intern(lacking));
    }
}

/* In the run that passed fewest; UINT32_MAX where no run has a sound verify.ktap. */
static uint32_t checks_passed(const struct side *side)
{
    uint32_t fewest = UINT32_MAX;
    for (size_t i = 0; i < side->runs.count; i++) {
        const struct traces *traces = &side->runs.results[i]->traces;
        if (traces->verified && !traces->verify_failure)
            fewest = MIN(fewest, traces->checks_passed);
    }
    return fewest;
}

static void audit_checks(struct pair *pair)
{
    const uint32_t base = checks_passed(&pair->side[BASE]), new = checks_passed(&pair->side[NEW]);
    if (!new)
        pair_object(pair, CAVEAT_FEWER_CHECKS, NEW, "it skipped them all");
    else if (new < base && base != UINT32_MAX)
        pair_object(pair, CAVEAT_FEWER_CHECKS, NEW,
                    text_of("it passed %u, and in BASE %u", new, base));
}

static uint32_t taints_of(const struct side *side)
{
    uint32_t taints = 0;
    for (size_t i = 0; i < side->runs.count; i++)
        taints |= count_in(side->runs.results[i], "kernel.tainted");
    return taints & TAINTS_OF_TROUBLE;
}

struct steal {
    double share, seconds; /* the mean and the sum over the runs; NAN where they do not say */
};

static struct steal steal_of(const struct side *side)
{
    double shares = 0, seconds = 0, runs = 0;
    for (size_t i = 0; i < side->runs.count; i++) {
        const double share = meta_number(side->runs.results[i], "cpu.steal_share");
        if (share >= 0 && share <= 1) {
            shares += share;
            seconds += share * meta_number(side->runs.results[i], "duration_s");
            runs++;
        }
    }
    return (struct steal){runs > 0 ? shares / runs : NAN, seconds};
}

/* /proc/stat counts hundredths of a second, so in a short run a large share can be one tick. */
static void audit_steal(struct pair *pair)
{
    static const double NOTABLE_SHARE = 0.05, FEWEST_SECONDS = 0.05;
    const struct steal steal[SIDES] = {steal_of(&pair->side[BASE]), steal_of(&pair->side[NEW])};
    for (int side = 0; side < SIDES; side++)
        if (steal[side].share - steal[!side].share >= NOTABLE_SHARE &&
            !(steal[side].seconds < FEWEST_SECONDS))
            pair_object(
                pair, REMARK_STEAL, side,
                text_of("steal %.0f%% → %.0f%%", 100 * steal[BASE].share, 100 * steal[NEW].share));
}

static void audit_machines(struct pair *pair)
{
    const struct result *base = pair_result(pair, BASE), *new = pair_result(pair, NEW);
    if (!setting_same_cpu(base, new) && !pair->counted)
        pair_object(pair, CAVEAT_OTHER_CPU, SIDES, "");
    if (!*meta_get(base, "worker.note") != !*meta_get(new, "worker.note"))
        pair_object(pair, CAVEAT_OTHER_WORKER, *meta_get(new, "worker.note") ? NEW : BASE, "");
    const uint32_t taints = taints_of(&pair->side[NEW]) & ~taints_of(&pair->side[BASE]);
    if (taints)
        pair_object(pair, CAVEAT_TAINTED, NEW, text_of("taint flags %u", taints));
    audit_records(pair);
    audit_checks(pair);
    audit_steal(pair);
}

/* Whether its machine lacks the call or the condition. asked_audit() sees to the user's own. */
static bool is_excused(const struct side_row *base)
{
    return side_lacks_call(base) || base->unmeasured->reason_code == REASON_CONDITION;
}

static bool lacks_figures(const struct pair *pair, const struct compared *row)
{
    const unsigned lacks = row->side[BASE].lacks | row->side[NEW].lacks;
    return (lacks & EVIDENCE_ESSENTIAL) || isnan(row->difference.of[MEAN].by.value) ||
           (pair->same_cpu && compared_uneven_evidence(row));
}

/* Counts a row that passes under each caveat that it has. */
static void count_caveats(const struct pair *pair, const struct compared *row, size_t *rows)
{
    const struct side_row *base = &row->side[BASE], *new = &row->side[NEW];
    rows[CAVEAT_NOT_IN_NEW] += row->verdict == VERDICT_MISSING;
    rows[CAVEAT_NOT_IN_BASE] +=
        new->ok && (base->absent || (base->ok < base->runs && !is_excused(base)));
    if (!base->ok || !new->ok)
        return;
    const bool emulated = base->quality == QUALITY_EMULATED || new->quality == QUALITY_EMULATED;
    rows[emulated ? CAVEAT_EMULATED : CAVEAT_UNTIMED] += !row->timed && !row->unlike;
    rows[CAVEAT_ENTRY_UNKNOWN] +=
        !compared_by_entry(row) && row->row->traits.crossing <= CROSSING_SYSCALL;
    rows[CAVEAT_UNCOUNTED] += base->uncounted || new->uncounted;
    rows[CAVEAT_OTHER_CROSSING] += compared_crossings_differ(row);
    if (!row->timed || pair->counted)
        return;
    rows[CAVEAT_FEW_FIGURES] += lacks_figures(pair, row);
    rows[CAVEAT_OLD_MEAN] += change_needed_excuse(&row->difference.of[MEAN]);
    rows[CAVEAT_NOISY_RUNS] += base->left_out || row->unvouched;
    rows[CAVEAT_CLOCK_FELL] += row->slower_in_ns;
}

static void audit_rows(struct pair *pair)
{
    size_t rows[OBJECTION_KINDS] = {0};
    for (const struct compared *row = pair->rows; row < pair->rows + pair->row_count; row++)
        if (pair_row_status(pair, row) == EXIT_FINE)
            count_caveats(pair, row, rows);
    if (verdict_passes(pair->verdict) && !pair->judged.by_cost && !pair->judged.by_entry)
        pair_object(pair, OBJECTION_NOTHING_JUDGED, SIDES, "");
    for (enum objection_kind kind = 0; kind < OBJECTION_KINDS; kind++)
        pair_object_if_any(pair, kind, SIDES, rows[kind]);
}

/* The rows that pass although their upper bound is over the limit. */
static void audit_resolution(struct pair *pair)
{
    size_t rows = 0;
    double most_pct = 0;
    for (const struct compared *row = pair->rows; row < pair->rows + pair->row_count; row++) {
        const struct change *change = &row->difference.of[TYPICAL];
        if (row->timed && verdict_passes(row->verdict) && change_needed_excuse(change)) {
            rows++;
            most_pct = fmax(most_pct, ceil(1000 * change->most / change->base) / 10);
        }
    }
    if (rows)
        pair_add_objection(
            pair, (struct objection){
                      REMARK_UNRESOLVED, SIDES, .count = rows,
                      .detail = text_of("a rise of up to %g%% could hide there", most_pct)});
}

static void audit_counts(struct pair *pair)
{
    const struct result *base = pair_result(pair, BASE), *new = pair_result(pair, NEW);
    g_auto(auto_strings) keys = {0};
    for (const struct compared *row = pair->rows; row < pair->rows + pair->row_count; row++)
        if (row->unlike)
            counts_add_unlike(&keys, base, new, &row->row->key);
    g_autofree char *list = NULL;
    for (size_t i = 0; i < keys.count; i++)
        text_add(&list, ", ", "%s", setting_between(base, new, keys.items[i]));
    if (list)
        pair_object(pair, OBJECTION_UNLIKE_COUNTS, SIDES, text_intern(list));
    audit_resolution(pair);
    if (pair->timed_count)
        pair_object(pair, REMARK_NOT_TIME, SIDES, "");
}

/* Only the times of an experiment's boots drift, and had a say in when it stopped. */
static void audit_pairing(struct pair *pair)
{
    if (pair->experiment.paired || !pair->timed_count || pair->unit == UNIT_INSTRUCTIONS)
        return;
    for (int side = 0; side < SIDES; side++)
        for (size_t i = 0; i < pair->side[side].runs.count; i++)
            if (experiment_made(pair->side[side].runs.results[i]))
                pair_object(pair, CAVEAT_UNPAIRED, SIDES, "");
}

static void audit_pair(struct pair *pair)
{
    audit_side(pair, NEW);
    audit_side(pair, BASE);
    if (!pair_has_both_sides(pair))
        return;
    slow_path_audit(pair);
    audit_rows(pair);
    if (pair->counted)
        audit_counts(pair);
    clock_audit_pair(pair);
    asked_audit(pair);
    audit_pairing(pair);
    if (share_a_result(pair))
        pair_object(pair, CAVEAT_SAME_RESULT, SIDES, "");
    if (!pair->imported)
        audit_machines(pair);
}

void audit_pairs(struct pair *pairs, size_t count, bool expect_reboot)
{
    for (size_t i = 0; i < count; i++)
        audit_pair(&pairs[i]);
    upgrade_audit(pairs, count, expect_reboot);
}

#include "results/analysis/compared.h"

#include "results/working_set.h"

/* A case that crosses another boundary, or is a system call by design, cannot fall back. */
static bool can_fall_back(const struct compared *row)
{
    return row->row->traits.crossing <= CROSSING_SYSCALL && !row_is_by(row->row, "syscall") &&
           !row_has(row->row, TRAIT_KERNEL_ONLY);
}

/* Whether the side leaves its entry unknown where the other's would make that a fallback. */
static bool hides_entry(const struct compared *row, int side)
{
    const struct side_row *own = &row->side[side], *other = &row->side[!side];
    return can_fall_back(row) && own->user + own->kernel < own->ok &&
           (side == NEW ? other->user : other->kernel);
}

static enum gap gap_of(const struct compared *row, int side, bool imported)
{
    const struct side_row *own = &row->side[side];
    if (side_failed(own))
        return GAP_FAILED;
    if (imported || !row->side[BASE].ok || !row->side[NEW].ok)
        return GAP_NONE;
    if (own->untimed)
        return GAP_UNTIMED;
    if (hides_entry(row, side))
        return GAP_ENTRY;
    if (own->lacks & compared_uneven_evidence(row) & EVIDENCE_ESSENTIAL)
        return GAP_FIGURES;
    return own->mostly_noisy && (side == BASE || row->unvouched) ? GAP_MOSTLY_NOISY : GAP_NONE;
}

void compared_find_gap(struct compared *row, bool imported)
{
    const enum gap of_new = gap_of(row, NEW, imported);
    row->gap = (uint8_t)(of_new ?: gap_of(row, BASE, imported));
    row->gap_in_base = row->gap && !of_new;
}

static bool cost_rose(const struct compared *row)
{
    const struct shown_cost *base = &row->cost[BASE], *new = &row->cost[NEW];
    return new->time[UNIT_NS] > base->time[UNIT_NS] || new->of[TYPICAL] > base->of[TYPICAL] ||
           new->of[MEAN] > base->of[MEAN];
}

static enum verdict verdict_by_cost(const struct compared *row)
{
    const enum verdict verdict = row->timed ? row->difference.verdict : VERDICT_SKIPPED;
    if (verdict != VERDICT_FASTER && (verdict < VERDICT_FASTER || !compared_left_kernel(row)))
        return verdict;
    return cost_rose(row) ? VERDICT_SAME : VERDICT_FASTER;
}

bool compared_step_is_accepted(const struct compared *row)
{
    return row->accepted_step && !row->clock->side[NEW].stuck &&
           !timekeeping_exceeds(row->clock->proved_ns, row->accepted_step->step_ns);
}

bool compared_now_traps(const struct compared *row)
{
    return timekeeping_grew(row->clock, SYMPTOM_TRAP);
}

static enum verdict verdict_by_readings(const struct compared *row)
{
    if (timekeeping_went_back(row->clock))
        return VERDICT_BACKWARDS;
    if (!timekeeping_grew(row->clock, SYMPTOM_COARSE))
        return VERDICT_SKIPPED;
    return compared_step_is_accepted(row) ? VERDICT_ACCEPTED : VERDICT_COARSER;
}

bool compared_by_readings(const struct compared *row)
{
    return row->verdict == verdict_by_readings(row) && row->verdict < verdict_by_cost(row);
}

static enum verdict verdict_by_evidence(const struct compared *row)
{
    const struct side_row *base = &row->side[BASE], *new = &row->side[NEW];
    if (!base->ok)
        return new->ok ? VERDICT_NEW : VERDICT_SKIPPED;
    if (side_more_often(base->runs - base->ok, base->runs, new->runs - new->ok, new->runs))
        return VERDICT_LOST;
    if (side_more_often(base->kernel, base->kernel + base->user, new->kernel,
                        new->kernel + new->user) ||
        compared_now_traps(row))
        return VERDICT_FALLBACK;
    const bool missing =
        new->absent || (base->quality != QUALITY_NONE && new->quality == QUALITY_NONE);
    return MIN(verdict_by_cost(row), missing ? VERDICT_MISSING : VERDICT_SKIPPED);
}

enum verdict compared_verdict(const struct compared *row)
{
    const enum verdict by_evidence = verdict_by_evidence(row),
                       by_readings = verdict_by_readings(row);
    const enum verdict gravest = MIN(by_evidence, by_readings);
    return MIN(gravest, row->gap ? VERDICT_INCONCLUSIVE : VERDICT_SKIPPED);
}

/* The minimal system calls that join the suite as its controls are not. */
static bool is_crossing(const struct row *row)
{
    return row->traits.crossing > CROSSING_SYSCALL ||
           (row->traits.suite == SUITE_CROSSINGS && !row_has(row, TRAIT_MINIMAL));
}

bool compared_is_system_call(const struct compared *row)
{
    const struct side_row *base = &row->side[BASE], *new = &row->side[NEW];
    return !is_crossing(row->row) && (row_is_by(row->row, "syscall") ||
                                      (base->kernel && !base->user && new->kernel && !new->user));
}

enum call_kind compared_kind(const struct compared *row)
{
    if (working_set_of(&row->row->key).size)
        return KIND_AMID_WORK;
    if (row->row->traits.suite == SUITE_PLUGIN)
        return KIND_PLUGIN;
    if (row_has(row->row, TRAIT_DEVICE))
        return KIND_DEVICE;
    if (is_crossing(row->row) || compared_now_traps(row))
        return KIND_CROSSING;
    return compared_is_system_call(row) ? KIND_SYSTEM_CALL : KIND_OTHER_CALL;
}

bool compared_left_kernel(const struct compared *row)
{
    return side_entry(&row->side[BASE]) == ENTRY_KERNEL &&
           side_entry(&row->side[NEW]) == ENTRY_USER;
}

bool compared_is_due(const struct compared *row)
{
    return row->side[BASE].ok || row->side[NEW].ok || row->gap;
}

bool compared_has_changed(const struct compared *row)
{
    return row->verdict < VERDICT_SAME || compared_change_under_margin(row) != 0;
}

bool compared_by_cost(const struct compared *row)
{
    return row->timed && (!row->gap || row->gap == GAP_ENTRY || row->verdict < VERDICT_MISSING);
}

bool compared_by_entry(const struct compared *row)
{
    const struct side_row *base = &row->side[BASE], *new = &row->side[NEW];
    const bool observed =
        base->user + base->kernel == base->ok && new->user + new->kernel == new->ok;
    return base->ok && new->ok &&observed;
}

bool compared_by_step(const struct compared *row)
{
    return row->clock && row->clock->side[BASE].of[SYMPTOM_COARSE].looked &&
           row->clock->side[NEW].of[SYMPTOM_COARSE].looked;
}

bool compared_count_varies(const struct compared *row)
{
    return row->timed && row->difference.unit == UNIT_INSTRUCTIONS &&
           !difference_is_exact(&row->difference);
}

double compared_change_under_margin(const struct compared *row)
{
    return row->timed && row->verdict == VERDICT_SAME && difference_is_exact(&row->difference)
               ? row->difference.of[TYPICAL].by.value
               : 0;
}

bool compared_crossings_differ(const struct compared *row)
{
    const unsigned seen = row->side[BASE].crossings | row->side[NEW].crossings;
    return seen >= 1U << CROSSING_FAULT && __builtin_popcount(seen) > 1;
}

unsigned compared_uneven_evidence(const struct compared *row)
{
    const struct side_row *base = &row->side[BASE], *new = &row->side[NEW];
    return (base->has | new->has) & (base->lacks | new->lacks);
}

struct estimate compared_change(const struct compared *row, enum statistic statistic)
{
    return row->timed ? change_bounded(&row->difference.of[statistic]) : estimate_bare(NAN);
}

struct estimate compared_percent(const struct compared *row, enum statistic statistic)
{
    if (row->near_zero)
        return estimate_bare(NAN);
    return change_in_percent(&row->difference.of[statistic], compared_change(row, statistic));
}

double compared_percent_in(const struct compared *row, enum unit unit)
{
    const double ratio = row->cost[NEW].time[unit] / row->cost[BASE].time[unit];
    return row->timed && !row->near_zero && isfinite(ratio) ? 100 * (ratio - 1) : NAN;
}

struct estimate compared_decisive_percent(const struct compared *row)
{
    return compared_percent(row, row->difference.by_mean ? MEAN : TYPICAL);
}

struct remedy compared_remedy(const struct compared *row)
{
    const struct remedy remedy = difference_remedy(&row->difference);
    return (struct remedy){remedy.effort, row->near_zero ? 0 : remedy.threshold};
}

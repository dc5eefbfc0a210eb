#include "results/analysis/timekeeping.h"

/* HZ 300 to 250 is 20%. A grid of 10 or 20 ns shows in one run and hides in the next. */
static const double least_growth = 0.1, least_growth_ns = 20;
/* A smaller advance only keeps the readings unique. */
static const double unique_ns = 2;
static const double longest_tick_ns = 1e7; /* HZ=100 */
/* A clock that somebody sets back shows one reading behind the last. */
enum { FEWEST_BACKWARDS_IF_SETTABLE = 2 };

#define EACH_CLOCK_ROW(row, rows)                                                                  \
    for (size_t at = 0; at < (rows).count; at++)                                                   \
        for (const struct row *(row) = (rows).items[at]; (row); (row) = NULL)

bool timekeeping_exceeds(double ns, double than_ns)
{
    return ns > than_ns + fmax(least_growth * than_ns, least_growth_ns);
}

static bool has_step(const struct row *row)
{
    return row->step.kind != STEP_UNKNOWN && row->step.ns > 0;
}

/* Of the CPU-time clocks, only those of another task need a worker of their own. */
static bool is_of_another_task(const struct row *row)
{
    return row_has(row, TRAIT_ASKS_SCHEDULER | TRAIT_OWN_PROCESS);
}

/*
 * Lost ticks can make the usual advance a multiple of the step, so the smallest is the safer.
 * Another process's clock also moves when other tasks wake on its CPU: up to a tick, the load
 * decides what it shows.
 */
static double step_at_least(const struct row *row)
{
    const struct step *step = &row->step;
    const bool by_advance = step->kind == STEP_REPEATS && step->advance_ns > unique_ns;
    const double least = fmin(row_least_step(row), by_advance ? step->advance_ns : INFINITY);
    return is_of_another_task(row) && !timekeeping_exceeds(least, longest_tick_ns) ? 0 : least;
}

/* NAN if the run did not look. Whether a step is coarse depends on the other side. */
static double sightings_in(const struct row *row, enum symptom symptom)
{
    switch (symptom) {
    case SYMPTOM_COARSE:
        return has_step(row) ? 0 : NAN;
    case SYMPTOM_BACKWARDS:
        return row->step.backwards;
    case SYMPTOM_SKEW:
        return row->skew.backwards;
    default:
        return row_has(row, TRAIT_COUNTER) && row->traits.crossing != CROSSING_UNKNOWN
                   ? (double)(row->traits.crossing > CROSSING_SYSCALL)
                   : NAN;
    }
}

static struct sighted sighted_in(struct clock_rows rows, enum symptom symptom)
{
    struct sighted sighted = {0};
    bool settable = false;
    EACH_CLOCK_ROW (row, rows) {
        const double count = sightings_in(row, symptom);
        sighted.looked += !isnan(count);
        sighted.shown += count > 0;
        sighted.readings += (float)fmin(fmax(count, 0), UINT32_MAX);
        settable |= row_has(row, TRAIT_SETTABLE);
    }
    if (settable && sighted.readings < FEWEST_BACKWARDS_IF_SETTABLE)
        sighted.shown = 0;
    return sighted;
}

static void show_step(struct clock_side *side, const struct row *row)
{
    side->step_kind = row->step.kind;
    side->step_ns = (float)row->step.ns;
}

static struct clock_side side_in(struct clock_rows rows)
{
    struct clock_side side = {.step_ns = NAN};
    for (enum symptom symptom = 0; symptom < SYMPTOMS; symptom++)
        side.of[symptom] = sighted_in(rows, symptom);
    EACH_CLOCK_ROW (row, rows)
        side.stuck |= has_step(row) && row->step.kind == STEP_AT_LEAST;
    return side;
}

/* Release 1.0 watched no clock. */
static bool could_not_look(const struct row *row)
{
    return row->revision == 1 || row->quality == QUALITY_IMPORTED;
}

/* Another task's clock cannot be watched on a busy machine. */
static void find_lacks(struct timekeeping *clock, int side, struct clock_rows rows)
{
    struct clock_side *own = &clock->side[side];
    for (enum symptom symptom = 0; symptom < SYMPTOMS; symptom++) {
        if (!own->of[symptom].looked && !clock->side[!side].of[symptom].looked)
            continue;
        EACH_CLOCK_ROW (row, rows)
            if (isnan(sightings_in(row, symptom)) && !is_of_another_task(row))
                *(could_not_look(row) ? &own->too_old : &own->lacking) = true;
    }
}

static int finest_first(const void *left, const void *right)
{
    const double a = row_most_step(*(const struct row *const *)left),
                 b = row_most_step(*(const struct row *const *)right);
    return (a > b) - (a < b);
}

/* The caller frees the items. */
static struct clock_rows sorted_by_step(struct clock_rows rows)
{
    struct clock_rows sorted = {g_new(const struct row *, rows.count + 1), 0};
    EACH_CLOCK_ROW (row, rows)
        if (has_step(row))
            sorted.items[sorted.count++] = row;
    qsort(sorted.items, sorted.count, sizeof(const struct row *), finest_first);
    return sorted;
}

/*
 * Each of BASE's runs sets a level, the coarsest first. NEW is coarser if a greater share of its
 * runs surely exceeds one than of BASE's may: so an odd boot convicts NEW, and excuses only as
 * many.
 */
static void judge_steps(struct timekeeping *clock, struct clock_rows base, struct clock_rows new)
{
    const struct row *coarsest = NULL;
    EACH_CLOCK_ROW (row, new)
        if (!coarsest || step_at_least(row) > step_at_least(coarsest))
            coarsest = row;
    clock->proved_ns = coarsest ? (float)step_at_least(coarsest) : 0;
    for (uint32_t above = 0; coarsest && above < base.count; above++) {
        const struct row *level = base.items[base.count - 1 - above];
        if (!timekeeping_exceeds(step_at_least(coarsest), row_most_step(level)))
            continue;
        uint32_t coarser = 0;
        EACH_CLOCK_ROW (row, new)
            coarser += timekeeping_exceeds(step_at_least(row), row_most_step(level));
        if (side_more_often(above, base.count, coarser, new.count)) {
            clock->side[BASE].of[SYMPTOM_COARSE].shown = above;
            clock->side[NEW].of[SYMPTOM_COARSE].shown = coarser;
            show_step(&clock->side[BASE], level);
            show_step(&clock->side[NEW], coarsest);
            return;
        }
    }
}

static bool anything_looked_for(const struct timekeeping *clock)
{
    for (enum symptom symptom = 0; symptom < SYMPTOMS; symptom++)
        if (clock->side[BASE].of[symptom].looked || clock->side[NEW].of[symptom].looked)
            return true;
    return false;
}

struct timekeeping *timekeeping_of(const struct clock_rows rows[SIDES])
{
    struct timekeeping clock = {.side = {side_in(rows[BASE]), side_in(rows[NEW])}};
    if (!anything_looked_for(&clock))
        return NULL;
    const struct clock_rows sorted[SIDES] = {sorted_by_step(rows[BASE]), sorted_by_step(rows[NEW])};
    for (int side = 0; side < SIDES; side++) {
        find_lacks(&clock, side, rows[side]);
        if (sorted[side].count)
            show_step(&clock.side[side], sorted[side].items[(sorted[side].count - 1) / 2]);
    }
    judge_steps(&clock, sorted[BASE], sorted[NEW]);
    g_free(sorted[BASE].items);
    g_free(sorted[NEW].items);
    struct timekeeping *kept = g_new(struct timekeeping, 1);
    *kept = clock;
    return kept;
}

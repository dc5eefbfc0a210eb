#include "results/stats/visit.h"

#include <string.h>

#include "results/stats/constants.h"
#include "results/stats/values.h"

const double visit_tolerances[SIBLING_WITNESSES] = {UNPREDICTED_FACTOR, 1 + WINDOW_TOLERANCE,
                                                    1 + WIDTH_TOLERANCE};

static double witness_ns(const struct witness *seen, enum sibling_witness which)
{
    return (double[]){seen->branch_ns, seen->window_ns, seen->width_ns}[which];
}

/* The worse of the batch's two sides, in cycles. */
static double reading_of(const struct sample *batch, enum sibling_witness which)
{
    return fmax(witness_ns(&batch->before, which), witness_ns(&batch->after, which)) /
           sample_cycle_ns(batch);
}

static float usual_reading(const struct samples *batches, enum sibling_witness which)
{
    g_auto(auto_values) readings = {0};
    for (size_t i = 0; i < batches->count; i++)
        values_add(&readings, reading_of(batches->items[i], which));
    values_sort(&readings);
    return readings.count
               ? (float)readings.items[(size_t)ceil(CALM_SHARE * (double)(readings.count - 1))]
               : NAN;
}

static bool is_clean(const struct visit *visit, const struct sample *batch)
{
    bool clean = !batch->preempted && fabs(batch->before.cycle_ns - batch->after.cycle_ns) <=
                                          CLOCK_TOLERANCE * sample_cycle_ns(batch);
    for (enum sibling_witness which = 0; which < SIBLING_WITNESSES; which++)
        clean &= reading_of(batch, which) <= visit->reading[which] * visit_tolerances[which];
    return clean;
}

bool visit_uses(const struct visit *visit, const struct sample *batch)
{
    return !visit->steady || is_clean(visit, batch);
}

/* The median of the costs nearest to one. It follows a change of level, and ignores a stall. */
static double running_median(const struct values *costs, size_t at)
{
    double near[RUNNING_BATCHES];
    const size_t count = MIN(costs->count, RUNNING_BATCHES);
    const size_t first = MIN(at - MIN(at, RUNNING_BATCHES / 2), costs->count - count);
    memcpy(near, costs->items + first, count * sizeof *near);
    return values_median(&(struct values){near, count});
}

static float level_of(const struct samples *batches, double (*ns_of)(const struct sample *),
                      enum unit unit)
{
    g_auto(auto_values) costs = {0};
    for (size_t i = 0; i < batches->count; i++)
        values_add(&costs, ns_of(batches->items[i]) /
                               (unit == UNIT_NS ? 1 : sample_cycle_ns(batches->items[i])));
    double sum = 0;
    for (size_t i = 0; i < costs.count; i++)
        sum += running_median(&costs, i);
    return (float)(sum / (double)costs.count);
}

/* Stalls too short to stand out from a sibling's doing, which only clean batches can show. */
static double short_stalls(const struct samples *clean, double level_ns)
{
    double sum = 0, count = 0;
    for (size_t i = 0; i < clean->count; i++) {
        if (sample_call_ns(clean->items[i]) > STALL_FACTOR * level_ns)
            continue;
        sum += sample_call_ns(clean->items[i]);
        count++;
    }
    return sum / count / level_ns - 1;
}

/* What the clock witness, which a sibling hardly slows, lost to interruptions; as a share. */
static double witness_stalls(const struct samples *batches)
{
    g_auto(auto_values) clocks = {0};
    for (size_t i = 0; i < batches->count; i++)
        if (!batches->items[i]->preempted)
            values_add(&clocks, batches->items[i]->after.cycle_ns);
    const double usual = values_median(&clocks);
    double lost = 0;
    for (size_t i = 0; i < clocks.count; i++)
        if (clocks.items[i] > INTERRUPTED_FACTOR * usual)
            lost += (clocks.items[i] / usual - 1) / (double)clocks.count;
    return lost;
}

static struct visit_time time_of(const struct samples *batches, double level_ns)
{
    struct visit_time time = {0};
    for (size_t i = 0; i < batches->count; i++) {
        const struct sample *batch = batches->items[i];
        const double level = level_ns * batch->calls;
        const double own_ns = batch->elapsed_ns - (batch->preempted ? batch->taken_ns : 0);
        /* A batch with a long stall is the likeliest to be preempted, so that one is kept. */
        if (batch->preempted && !(own_ns > LONG_STALL_FACTOR * level))
            continue;
        time.calls += batch->calls;
        time.usual_ns += level;
        time.stalled_ns += own_ns > STALL_FACTOR * level ? own_ns - level : 0;
    }
    time.gap_ns = time.usual_ns * witness_stalls(batches);
    return time;
}

/* The excess is what uninterrupted batches cost over the level, as where every tenth call is dear.
 */
static void set_work_apart(struct visit *visit, const struct samples *batches)
{
    for (enum unit unit = 0; unit <= UNIT_CYCLES; unit++)
        visit->work[unit] = level_of(batches, sample_work_ns, unit);
    double sum = 0, count = 0;
    for (size_t i = 0; i < batches->count; i++) {
        const struct sample *batch = batches->items[i];
        const double with = sample_call_ns(batch) - visit->level[UNIT_NS];
        const double without = sample_work_ns(batch) - visit->work[UNIT_NS];
        if (fmax(with, without) * batch->calls > INTERRUPT_NS)
            continue;
        sum += with - without;
        count++;
    }
    visit->excess = (float)(sum / count / visit->level[UNIT_NS]);
}

struct visit visit_of(const struct samples *batches, struct visit_time *time)
{
    const struct sample *first = *batches->items;
    struct visit visit = {first->start_us, .process = first->process,
                          .batches = batches->count & INT32_MAX};
    for (enum sibling_witness which = 0; which < SIBLING_WITNESSES; which++)
        visit.reading[which] = usual_reading(batches, which);
    g_autofree const struct sample **chosen = g_new(const struct sample *, batches->count);
    struct samples clean = {chosen, 0};
    for (size_t i = 0; i < batches->count; i++) {
        visit.calls += (float)batches->items[i]->calls;
        if (is_clean(&visit, batches->items[i]))
            chosen[clean.count++] = batches->items[i];
    }
    visit.steady = 2 * clean.count >= batches->count;
    const struct samples *used = visit.steady ? &clean : batches;
    for (enum unit unit = 0; unit <= UNIT_CYCLES; unit++)
        visit.level[unit] = level_of(used, sample_call_ns, unit);
    const struct visit_time own = time_of(batches, visit.level[UNIT_NS]);
    visit.excess =
        (float)(short_stalls(used, visit.level[UNIT_NS]) + own.stalled_ns / own.usual_ns);
    if (first->work_ns > 0)
        set_work_apart(&visit, used);
    *time = (struct visit_time){time->calls + own.calls, time->usual_ns + own.usual_ns,
                                time->stalled_ns + own.stalled_ns, time->gap_ns + own.gap_ns};
    return visit;
}

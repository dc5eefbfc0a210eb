#include "results/stats/dataset.h"

#include "results/stats/constants.h"
#include "results/stats/costs.h"
#include "util/memory.h"

static int by_row_and_position(const void *left, const void *right)
{
    const struct sample *a = *(const struct sample *const *)left;
    const struct sample *b = *(const struct sample *const *)right;
    return (a->row > b->row) - (a->row < b->row) ?: (a > b) - (a < b);
}

/* Turns one thread's batches into a visit to each of their rows. */
static void close_thread(struct dataset *dataset)
{
    const size_t count = dataset->pending_count;
    if (!count)
        return;
    struct losses *losses = &dataset->groups[dataset->series[dataset->pending->row].group].losses;
    const uint32_t moment = losses_add(losses, dataset->pending, count);
    g_autofree const struct sample **sorted = g_new(const struct sample *, count);
    for (size_t i = 0; i < count; i++)
        sorted[i] = &dataset->pending[i];
    qsort(sorted, count, sizeof(const struct sample *), by_row_and_position);
    for (size_t first = 0, end = 0; first < count; first = end) {
        while (end < count && sorted[end]->row == sorted[first]->row)
            end++;
        struct series *series = &dataset->series[sorted[first]->row];
        struct visit *visit = APPEND(series->visits, series->visit_count);
        *visit = visit_of(&(struct samples){sorted + first, end - first}, &series->time);
        visit->moment = moment;
    }
    g_clear_pointer(&dataset->pending, g_free);
    dataset->pending_count = 0;
}

void dataset_add(struct dataset *dataset, const struct sample *sample)
{
    struct series *series = &dataset->series[sample->row];
    if (dataset->exact) {
        windows_add(&series->windows, sample);
        return;
    }
    const struct sample *open = dataset->pending;
    if (open && (open->process != sample->process || open->cpu != sample->cpu ||
                 dataset->series[open->row].group != series->group))
        close_thread(dataset);
    *APPEND(dataset->pending, dataset->pending_count) = *sample;
    thinned_add(&series->batches, sample_call_ns(sample) - sample_work_ns(sample));
    series->amid_work = sample->work_ns > 0;
    dataset->unwitnessed |= !(sample->before.cycle_ns > 0 && sample->after.cycle_ns > 0);
}

bool dataset_was_undisturbed(struct dataset *dataset, uint32_t row)
{
    close_thread(dataset);
    const struct series *series = &dataset->series[row];
    return series->visit_count && gate_passes(&dataset->groups[series->group].gate,
                                              &series->visits[series->visit_count - 1]);
}

/* A CPU-time clock does the scheduler's accounting, which is more work while a task is waiting. */
static void choose_quiet_visits(struct series *series, const struct dataset_group *group)
{
    visits_free(&series->quiet);
    for (size_t i = 0; i < series->visit_count; i++) {
        const struct visit *visit = &series->visits[i];
        if (gate_passes(&group->gate, visit) &&
            !(series->asks_scheduler && losses_contended(&group->losses, visit->moment)))
            *APPEND(series->quiet.items, series->quiet.count) = visit;
    }
}

/*
 * Whether the visits that pass the gate cost more than the rest. That happens beside a sibling
 * that mostly waits for memory, which slows the calls and hardly slows the witnesses.
 */
static bool gate_is_inverted(const struct series *first, const struct series *end)
{
    size_t judged = 0, dearer = 0;
    for (const struct series *series = first; series < end; series++) {
        judged += series->quiet.count > 0;
        dearer += costs_with_work(&series->quiet, UNIT_CYCLES) >
                  (1 + INVERTED_EXCESS) * costs_with_work(&series->all, UNIT_CYCLES);
    }
    return (double)dearer > INVERTED_ROWS * (double)judged;
}

static void apply_gate(struct dataset_group *group, struct series *first, const struct series *end)
{
    g_auto(auto_visits) all = {0};
    for (struct series *series = first; series < end; series++) {
        visits_free(&series->all);
        for (size_t i = 0; i < series->visit_count; i++)
            *APPEND(all.items, all.count) = *APPEND(series->all.items, series->all.count) =
                &series->visits[i];
    }
    gate_calibrate(&group->gate, &all);
    for (struct series *series = first; series < end; series++)
        choose_quiet_visits(series, group);
    if (gate_is_inverted(first, end))
        for (struct series *series = first; series < end; series++)
            visits_free(&series->quiet);
}

static struct background background_of(const struct dataset *dataset, const struct series *first,
                                       const struct series *end)
{
    double usual_ns = 0, gap_ns = 0;
    for (const struct series *series = first; series < end; series++) {
        usual_ns += series->time.usual_ns;
        gap_ns += series->time.gap_ns;
    }
    return (struct background){!dataset->unwitnessed, dataset->has_cycles && !dataset->unwitnessed,
                               dataset->guest, losses_share(&dataset->groups[first->group].losses),
                               usual_ns > 0 ? gap_ns / usual_ns : 0};
}

static void estimate_series(const struct dataset *dataset, const struct background *background,
                            struct series *series)
{
    struct figures *figures = series->figures;
    const struct gate *gate = &dataset->groups[series->group].gate;
    /* Time asleep follows neither the core's clock nor what takes the CPU away. */
    const struct background asleep = {background->witnessed, .guest = background->guest};
    if (dataset->fixed)
        series_estimate_fixed(series);
    else
        series_estimate(series, series->sleeps ? &asleep : background);
    if (background->has_cycles && !gate->sibling_wanted) {
        figures->width_floor = gate->floor[WITNESS_WIDTH];
        figures->window_floor = gate->floor[WITNESS_WINDOW];
    }
    if (dataset->emulated)
        series->quality = QUALITY_EMULATED;
    figures->calls_per_s = series->amid_work ? NAN : series->threads * 1e9 / figures->ns.value;
}

static void estimate_counts(struct dataset *dataset)
{
    for (struct series *series = dataset->series; series < dataset->series + dataset->count;
         series++) {
        const bool counted = series->ok && series->windows.count;
        series->quality = counted ? QUALITY_EMULATED : QUALITY_NONE;
        if (counted)
            windows_describe(&series->windows, series->follows_scheduler, series->figures);
    }
}

void dataset_estimate(struct dataset *dataset)
{
    if (dataset->exact) {
        estimate_counts(dataset);
        return;
    }
    close_thread(dataset);
    struct series *const last = dataset->series + dataset->count;
    for (struct series *first = dataset->series, *end = first; first < last; first = end) {
        while (end < last && end->group == first->group)
            end++;
        apply_gate(&dataset->groups[first->group], first, end);
        const struct background background = background_of(dataset, first, end);
        for (struct series *series = first; series < end; series++) {
            series->quality = QUALITY_NONE;
            if (series->ok && series->visit_count)
                estimate_series(dataset, &background, series);
        }
    }
}

void dataset_free(struct dataset *dataset)
{
    if (!dataset)
        return;
    for (size_t i = 0; i < dataset->count; i++)
        series_free(&dataset->series[i]);
    for (size_t i = 0; i < dataset->group_count; i++)
        g_free(dataset->groups[i].losses.moments);
    g_free(dataset->series);
    g_free(dataset->groups);
    g_free(dataset->pending);
    g_free(dataset);
}

#include "results/stats/neighbours.h"

#include <gsl/gsl_statistics_double.h>

#include "results/stats/constants.h"
#include "results/stats/student.h"
#include "results/stats/values.h"

bool neighbours_can_include(const struct difference *difference)
{
    return difference->unit == UNIT_CYCLES && difference->disturbance == DOUBT_NONE &&
           !difference->across_boots && !isnan(difference->of[TYPICAL].by.error);
}

static bool rose_past_margin(const struct change *change)
{
    return !isnan(change->by.error) && change->by.value > change->margin;
}

bool neighbours_could_settle(const struct difference *own)
{
    return own->verdict == VERDICT_INCONCLUSIVE && neighbours_can_include(own) &&
           (rose_past_margin(&own->of[TYPICAL]) || rose_past_margin(&own->of[MEAN]));
}

/*
 * The lower bound of the row's change less the others' median change. NAN if they fell by more than
 * noise can cause: a real gain hides the shift that they share with this row.
 */
static double least_rise(const struct change *own, const struct difference *const *others,
                         size_t count, enum statistic statistic, size_t rows_judged)
{
    g_auto(auto_values) changes = {0}, errors = {0};
    for (size_t i = 0; i < count; i++) {
        values_add(&changes, others[i]->of[statistic].by.value);
        values_add(&errors, others[i]->of[statistic].by.error);
    }
    if (errors.count < FEWEST_NEIGHBOURS)
        return NAN;
    g_autofree double *work = g_new(double, count);
    const double scatter =
        fmax(gsl_stats_mad(changes.items, 1, changes.count, work), LEAST_SCATTER * own->base);
    const double usual_error = values_median(&errors);
    const double unshared_variance = fmax(0, pow(own->by.error, 2) - pow(usual_error, 2));
    const double half_width = student_critical(change_tail(rows_judged), (double)count - 1) *
                              sqrt(scatter * scatter + unshared_variance);
    const double shared = values_median(&changes);
    return shared < -NOISE_ERRORS * usual_error ? NAN
                                                : own->by.value - fmax(shared + half_width, 0);
}

void neighbours_judge(struct difference *own, const struct difference *const *others, size_t count,
                      size_t rows_judged)
{
    for (enum statistic statistic = 0; statistic < STATISTICS && !own->neighbours; statistic++) {
        struct change *change = &own->of[statistic];
        const double rise = least_rise(change, others, count, statistic, rows_judged);
        if (rose_past_margin(change) && rise - change->explained > change_limit(change)) {
            change->least = rise;
            own->neighbours = (uint32_t)count;
            difference_decide(own);
        }
    }
}

void neighbours_judge_together(struct difference *const *calls, size_t count)
{
    size_t risen = 0;
    for (size_t i = 0; i < count; i++) {
        const struct change *change = &calls[i]->of[TYPICAL];
        risen += calls[i]->disturbance == DOUBT_NONE && change->by.lo > change->margin;
    }
    for (size_t i = 0; count >= FEWEST_NEIGHBOURS && 2 * risen > count && i < count; i++) {
        if (calls[i]->disturbance != DOUBT_NONE || calls[i]->verdict != VERDICT_INCONCLUSIVE)
            continue;
        change_set_bounds(&calls[i]->of[TYPICAL], 1);
        difference_decide(calls[i]);
    }
}

#include "results/stats/neighbours.h"

#include "results/stats/constants.h"
#include "results/stats/student.h"
#include "results/stats/values.h"
#include "util/memory.h"

/* Makes the median absolute deviation of normal values their standard deviation. */
static const double mad_to_sd = 1.482602218505602;

struct deviations {
    double centre;
    struct values sorted;
};

/* One statistic of all the calls, sorted once, so that each can be left out in constant time. */
struct neighbourhood {
    struct values changes, errors;
    struct deviations *deviations; /* from each median that the others can have: three at most */
    size_t deviation_count;
};

bool neighbours_can_include(const struct difference *difference)
{
    return difference->unit == UNIT_CYCLES && difference->disturbance == DOUBT_NONE &&
           !difference->across_boots && !look_is_repeated(difference->look) &&
           !isnan(difference->of[TYPICAL].by.error);
}

static bool rose_past_margin(const struct change *change)
{
    return !isnan(change->by.error) && change->by.value > change->margin;
}

static struct neighbourhood neighbourhood_of(struct difference *const *calls, size_t count,
                                             enum statistic statistic)
{
    struct neighbourhood all = {0};
    for (size_t i = 0; i < count; i++) {
        values_add(&all.changes, calls[i]->of[statistic].by.value);
        values_add(&all.errors, calls[i]->of[statistic].by.error);
    }
    values_sort(&all.changes);
    values_sort(&all.errors);
    return all;
}

static void free_neighbourhood(struct neighbourhood *all)
{
    for (size_t i = 0; i < all->deviation_count; i++)
        values_free(&all->deviations[i].sorted);
    g_free(all->deviations);
    values_free(&all->changes);
    values_free(&all->errors);
}

static const struct values *deviations_from(struct neighbourhood *all, double centre)
{
    for (size_t i = 0; i < all->deviation_count; i++)
        if (all->deviations[i].centre == centre)
            return &all->deviations[i].sorted;
    struct deviations *added = APPEND(all->deviations, all->deviation_count);
    added->centre = centre;
    for (size_t i = 0; i < all->changes.count; i++)
        values_add(&added->sorted, fabs(all->changes.items[i] - centre));
    values_sort(&added->sorted);
    return &added->sorted;
}

/*
 * The lower bound of the row's change less the others' median change. NAN if they fell by more than
 * noise can cause: a real gain hides the shift that they share with this row.
 */
static double least_rise(const struct change *own, struct neighbourhood *all, size_t others,
                         size_t rows_judged)
{
    const double shared = values_median_without(&all->changes, own->by.value);
    const double usual_error = values_median_without(&all->errors, own->by.error);
    if (!isfinite(shared) || shared < -NOISE_ERRORS * usual_error)
        return NAN;
    const double mad =
        values_median_without(deviations_from(all, shared), fabs(own->by.value - shared));
    const double scatter = fmax(mad_to_sd * mad, LEAST_SCATTER * own->base);
    const double unshared_variance = fmax(0, pow(own->by.error, 2) - pow(usual_error, 2));
    const double half_width = student_critical(change_tail(rows_judged), (double)others - 1) *
                              sqrt(scatter * scatter + unshared_variance);
    return own->by.value - fmax(shared + half_width, 0);
}

void neighbours_judge(struct difference *const *calls, size_t count, size_t rows_judged)
{
    for (enum statistic statistic = 0; statistic < STATISTICS; statistic++) {
        struct neighbourhood all = neighbourhood_of(calls, count, statistic);
        for (size_t i = 0; all.errors.count > FEWEST_NEIGHBOURS && i < count; i++) {
            struct change *change = &calls[i]->of[statistic];
            if (calls[i]->verdict != VERDICT_INCONCLUSIVE || !rose_past_margin(change))
                continue;
            const double rise = least_rise(change, &all, count - 1, rows_judged);
            if (rise - change->explained > change_limit(change)) {
                change->least = rise;
                calls[i]->neighbours = (uint32_t)count - 1;
                difference_decide(calls[i]);
            }
        }
        free_neighbourhood(&all);
    }
}

static void bound_as_only_row(struct difference *call)
{
    struct look look = call->look;
    look.rows_judged = 1;
    if (look_is_repeated(look))
        change_set_bounds_by(&call->of[TYPICAL], look_tails(look));
    else
        change_set_bounds(&call->of[TYPICAL], 1);
}

/* Repeated looks have no error to spare, so there the rule only joins an alarm that is raised. */
static bool may_judge_together(struct difference *const *calls, size_t count)
{
    for (size_t i = 0; i < count; i++)
        if (!look_is_repeated(calls[i]->look) || calls[i]->verdict == VERDICT_SLOWER)
            return true;
    return false;
}

void neighbours_judge_together(struct difference *const *calls, size_t count)
{
    if (!may_judge_together(calls, count))
        return;
    size_t risen = 0;
    for (size_t i = 0; i < count; i++) {
        const struct change *change = &calls[i]->of[TYPICAL];
        risen += calls[i]->disturbance == DOUBT_NONE && change->by.lo > change->margin;
    }
    for (size_t i = 0; count >= FEWEST_NEIGHBOURS && 2 * risen > count && i < count; i++) {
        if (calls[i]->disturbance != DOUBT_NONE || calls[i]->verdict != VERDICT_INCONCLUSIVE)
            continue;
        bound_as_only_row(calls[i]);
        difference_decide(calls[i]);
    }
}

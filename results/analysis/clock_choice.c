#include "results/analysis/clock_choice.h"

#include "results/analysis/clock_faults.h"
#include "results/analysis/contrast.h"
#include "results/meta.h"
#include "results/stats/constants.h"

const double clock_choice_intervals_ns[CLOCK_CHOICES] = {1e6, 1e3, 100};

/* A tick of 1000 Hz is not exactly a millisecond. */
static const double TICK_ALLOWANCE = 1.01;

struct question {
    const struct run *run;
    double interval_ns;
    const char *path; /* NULL for any */
};

bool clock_choice_applies(const struct run *run)
{
    EACH_ROW (row, run->result)
        if (row->traits.suite == SUITE_CLOCKS || !isnan(row->skew.most_ns))
            return true;
    return *meta_get(run->result, "skew.note");
}

bool clock_choice_considers(const struct row *row)
{
    enum { OTHER_KINDS = TRAIT_ASKS_SCHEDULER | TRAIT_SETTABLE | TRAIT_DEVICE | TRAIT_COUNTER };
    return row->traits.flags & TRAITS_OF_CLOCK && !(row->traits.flags & OTHER_KINDS);
}

static bool is_candidate(const struct question *question, const struct row *row)
{
    return clock_choice_considers(row) && row_is_timed(row) &&
           run_is_usual(question->run, &row->key) &&
           (!question->path || row_is_by(row, question->path));
}

/* Only one clock is compared between CPUs, and it stands for all that read the clocksource. */
static bool went_backwards(const struct run *run, const struct row *row)
{
    EACH_ROW (other, run->result) {
        if (!run_is_usual(run, &other->key))
            continue;
        const bool same = g_str_equal(other->key.on[AXIS_CASE], row->key.on[AXIS_CASE]);
        const bool alike = other->traits.flags & row->traits.flags & TRAIT_READS_CLOCKSOURCE;
        if ((same && other->step.backwards > 0) ||
            ((same || alike) && clock_faults_disagrees(other)))
            return true;
    }
    return false;
}

static double least_cost(const struct row *row)
{
    const struct estimate ns = row->figures.ns;
    return !row_is_real(row)       ? 0
           : row_is_disturbed(row) ? ns.value / SIBLING_FACTOR
                                   : fmin(ns.value, ns.lo);
}

static double most_cost(const struct row *row)
{
    const struct estimate ns = row->figures.ns;
    return !row_is_real(row) ? INFINITY : row_is_disturbed(row) ? ns.value : fmax(ns.value, ns.hi);
}

static enum fit fit_of(const struct question *question, const struct row *row)
{
    const double interval_ns = question->interval_ns, step_ns = TICK_ALLOWANCE * interval_ns;
    if (row_least_step(row) > step_ns)
        return FIT_TOO_COARSE;
    if (least_cost(row) > interval_ns)
        return FIT_TOO_SLOW;
    if (went_backwards(question->run, row))
        return FIT_BACKWARDS;
    if (row_most_step(row) > step_ns)
        return FIT_STEP_UNPROVED;
    return most_cost(row) > interval_ns ? FIT_COST_UNPROVED : FIT_RESOLVES;
}

/* Where times mean nothing: entering the kernel costs most, and then reading the clocksource. */
static double work_of(const struct row *row)
{
    return 2 * (row->entry == ENTRY_KERNEL) + row_has(row, TRAIT_READS_CLOCKSOURCE);
}

/* Lower is better. Of clocks that are all too coarse, the finest comes nearest. */
static double rank_of(const struct row *row, enum fit fit)
{
    return fit == FIT_TOO_COARSE ? row->step.ns
           : row_is_real(row)    ? row->figures.ns.value
                                 : work_of(row);
}

static bool is_as_good(const struct run *run, const struct row *row, const struct row *best,
                       enum fit fit)
{
    if (fit == FIT_STEP_UNPROVED)
        return true;
    if (fit == FIT_TOO_COARSE)
        return !clock_faults_is_coarser(row, best);
    return row_is_real(row) ? !contrast_rows_much(run, best, row, DEFAULT_FLOOR_NS)
                            : work_of(row) <= work_of(best);
}

static const struct row *best_of(const struct question *question, enum fit fit, uint32_t traits)
{
    const struct row *best = NULL;
    EACH_ROW (row, question->run->result)
        if (is_candidate(question, row) && row_has(row, traits) && fit_of(question, row) == fit &&
            (!best || rank_of(row, fit) < rank_of(best, fit)))
            best = row;
    return best;
}

static const struct row *chosen_of(const struct question *question, enum fit fit)
{
    const struct row *best = best_of(question, fit, 0);
    const bool by_step = fit == FIT_TOO_COARSE || fit == FIT_STEP_UNPROVED;
    const struct row *headline =
        best_of(question, fit, TRAIT_HEADLINE | (by_step ? TRAIT_PRECISE_TIME : 0));
    return headline && is_as_good(question->run, headline, best, fit) ? headline : best;
}

static bool may_be_beaten(const struct question *question, const struct row *chosen)
{
    EACH_ROW (row, question->run->result)
        if (row != chosen && is_candidate(question, row) && row_is_disturbed(row) &&
            fit_of(question, row) <= FIT_COST_UNPROVED &&
            least_cost(row) + DEFAULT_FLOOR_NS < chosen->figures.ns.value)
            return true;
    return false;
}

/* Programs call libc, or else the vDSO. A system call does not show what the host can do. */
static const char *usual_path(const struct run *run)
{
    EACH_ROW (row, run->result)
        if (is_candidate(&(struct question){run, .path = "libc"}, row))
            return "libc";
    return "vdso";
}

struct clock_choice clock_choice_for(const struct run *run, double interval_ns)
{
    const struct question question = {run, interval_ns, usual_path(run)};
    struct clock_choice choice = {.interval_ns = interval_ns};
    while (choice.fit < FIT_NO_CLOCK && !(choice.row = chosen_of(&question, choice.fit)))
        choice.fit++;
    /* A run of coarse clocks alone has not shown that the host lacks a finer one. */
    if (choice.fit == FIT_TOO_COARSE && !best_of(&question, choice.fit, TRAIT_PRECISE_TIME))
        choice = (struct clock_choice){interval_ns, .fit = FIT_NO_CLOCK};
    if (choice.fit == FIT_RESOLVES)
        choice.may_be_beaten = may_be_beaten(&question, choice.row);
    else
        choice.detour = chosen_of(&(struct question){run, interval_ns, NULL}, FIT_RESOLVES);
    return choice;
}

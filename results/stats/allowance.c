#include "results/stats/allowance.h"

/*
 * A call's cost stays on one level for longer than a block lasts, so blocks understate its
 * variance. The more levels the run went through, the more weight their observed scatter gets.
 */
static double level_variance(const struct background *background, const struct figures *figures,
                             bool in_user_space, const struct jackknife *typical)
{
    const double assumed = background->guest && !in_user_space ? GUEST_ENTRY_ERROR
                           : figures->ns_all < TINY_CALL_NS    ? TINY_CALL_ERROR
                                                               : OTHER_CALL_ERROR;
    const double seen = jackknife_block_scatter(typical) / typical->whole;
    const double changes = figures->quiet_share * background->duration_us / LEVEL_LIFETIME_US;
    return (assumed * assumed + changes * seen * seen) / pow(1 + changes, 2);
}

double allowance_of_typical(const struct background *background, const struct figures *figures,
                            bool in_user_space, bool noisy, const struct jackknife *typical,
                            enum unit unit)
{
    const double by_noise = noisy ? NOISY_ERROR : WITNESS_ERROR;
    /* Between runs the clock moves at least as far as it did within this one. */
    const double by_clock = unit != UNIT_NS ? 0
                            : noisy         ? background->clock_scatter
                                            : background->quiet_clock_scatter;
    return sqrt(level_variance(background, figures, in_user_space, typical) + by_noise * by_noise +
                by_clock * by_clock);
}

double allowance_of_mean(const struct background *background)
{
    return fmax(BACKGROUND_ERROR * background->stall_pct / 100, LEAST_MEAN_ERROR);
}

#include "results/summary/allowance.h"

/*
 * A guest's system calls cost a little more or less on each of the host's threads, where it stays
 * for about a second; the cheapest calls move between a few steps likewise; the others move a
 * little.
 */
static const double guest_entry_scatter = 0.011, tiny_call_scatter = 0.015, other_scatter = 0.002;
static const double state_lifetime_us = 500000, tiny_call_ns = 15;
static const double noisy_error = 0.02;
/* The machine's own stalls enter a mean, and differ from run to run by about this share of them. */
static const double background_error = 0.33, least_mean_error = 0.005;

static double assumed_scatter(const struct weather *weather, const struct row *row)
{
    if (weather->guest && row->entry != ENTRY_USER)
        return guest_entry_scatter;
    return row->figures.ns_all < tiny_call_ns ? tiny_call_scatter : other_scatter;
}

/* Blocks are shorter than states, and the more states a run met, the more its own scatter tells. */
static double state_variance(const struct weather *weather, const struct row *row,
                             const struct jackknife *typical)
{
    const double assumed = assumed_scatter(weather, row);
    const double seen = block_scatter(typical) / typical->whole;
    const double changes = row->figures.quiet_share * weather->duration_us / state_lifetime_us;
    return (assumed * assumed + changes * seen * seen) / pow(1 + changes, 2);
}

double typical_allowance(const struct weather *weather, const struct row *row,
                         const struct jackknife *typical, enum unit unit)
{
    const bool noisy = row->quality == QUALITY_NOISY;
    const double by_noise = noisy ? noisy_error : WITNESS_ERROR;
    /* Between runs the clock moves at least as far as it did within this one. */
    const double by_clock = unit != UNIT_NS ? 0 : noisy ? weather->wander : weather->quiet_wander;
    return sqrt(state_variance(weather, row, typical) + by_noise * by_noise + by_clock * by_clock);
}

double mean_allowance(const struct weather *weather)
{
    return fmax(background_error * weather->stall_pct / 100, least_mean_error);
}

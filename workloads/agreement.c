#include "workloads/agreement.h"

#include <math.h>
#include <stdio.h>

/* As fmin() and fmax(), which pass over a NAN; a worker has no libm. */
static double lesser(double a, double b)
{
    return isnan(a) || b < a ? b : a;
}

static double greater(double a, double b)
{
    return isnan(a) || b > a ? b : a;
}

double agreement_slip_ns(const struct exchange *exchange)
{
    return exchange->backwards ? -lesser(exchange->there_ns, exchange->back_ns) : 0;
}

/* A reading trails the time by up to a step, so a difference can fall short by as much. */
struct offset_bounds agreement_bounds(const struct exchange *exchange, double step_ns)
{
    const struct offset_bounds bounds = {-exchange->back_ns - step_ns,
                                         exchange->there_ns + step_ns};
    return bounds.lo_ns <= bounds.hi_ns ? bounds : (struct offset_bounds){NAN, NAN};
}

static void add_pair(struct agreement *all, const struct exchange *pair)
{
    const struct offset_bounds bounds = agreement_bounds(pair, all->step_ns);
    const double most_ns = greater(-bounds.lo_ns, bounds.hi_ns), slip_ns = agreement_slip_ns(pair);
    all->least_ns = greater(all->least_ns, slip_ns - all->step_ns);
    all->most_ns = isnan(most_ns) || most_ns > all->most_ns ? most_ns : all->most_ns;
    all->readings += pair->readings;
    all->backwards += pair->backwards;
    /* The two take turns. */
    if (pair->readings < 2 && all->silent_count++ == 0)
        all->silent = pair;
    if (pair->backwards && (!all->worst || slip_ns > agreement_slip_ns(all->worst)))
        all->worst = pair;
}

struct agreement agreement_of(const struct exchange *exchanges, size_t count, double step_ns)
{
    struct agreement all = {.step_ns = step_ns, .pair_count = count};
    for (size_t i = 0; isnan(step_ns) && i < count; i++)
        all.step_ns = lesser(all.step_ns, exchanges[i].advance_ns);
    for (size_t i = 0; i < count; i++)
        add_pair(&all, &exchanges[i]);
    return all;
}

const char *agreement_gap(const struct agreement *agreement)
{
    static char text[160];
    const struct exchange *silent = agreement->silent;
    if (!isnan(agreement->most_ns))
        return NULL;
    if (!silent)
        return isnan(agreement->step_ns) ? "the clock did not move" : "the offset is not steady";
    snprintf(text, sizeof text,
             "CPUs %u and %u exchanged no readings, since one was held or withdrawn; such pairs: "
             "%zu of %zu",
             (unsigned)silent->cpu, (unsigned)silent->other_cpu, agreement->silent_count,
             agreement->pair_count);
    return text;
}

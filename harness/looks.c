#include "harness/looks.h"

#include <stdlib.h>

#include "results/stats/constants.h"

/* One stall is enough for a suspicion; measuring it takes more. */
static const struct length {
    double periods, least_ns, longest_factor;
} first_look = {1.1, 1e6, 1}, later_look = {2.1, 6e6, 2};

/* Shares of the time: while a row has had no look or is under grave suspicion, and after. */
static const double urgent_share = 0.5, later_share = 0.15;
static const double all_rows_longest_share = 0.3;
/* Interrupts alone cost less than this share of a row's time. */
static const double least_suspicion = 0.03;
/* The urgency of a row that loses 40% of its time, after eight looks. */
static const double grave_urgency = 0.4 * 0.4 / 8;

struct stalls {
    double usual_ns, lost_ns;
};

struct suspicion {
    uint32_t looks;
    struct stalls in_looks, in_all;
};

struct looks looks_begin(const struct session *session, double run_seconds)
{
    double rows = 0;
    for (size_t i = 0; i < session->group_count; i++)
        rows += (double)group_ok_rows(session, &session->groups[i]);
    return (struct looks){session, g_new0(struct suspicion, session->result->row_count),
                          .longest_ns = all_rows_longest_share * run_seconds * 1e9 / fmax(rows, 1)};
}

void looks_free(struct looks *looks)
{
    free(looks->of_rows);
}

/* Every row gets a look. Then it is the share of time lost, spread over the looks so far.
 */
static double urgency(const struct looks *looks, uint32_t row)
{
    const struct suspicion *of = &looks->of_rows[row];
    if (!row_is_ok(looks->session, row))
        return 0;
    if (!of->looks)
        return INFINITY;
    const double share = fmax(of->in_looks.lost_ns / of->in_looks.usual_ns,
                              of->in_all.lost_ns / of->in_all.usual_ns);
    return share > least_suspicion ? share * share / of->looks : 0;
}

static double most_urgency(const struct looks *looks)
{
    double most = 0;
    for (uint32_t row = 0; row < looks->session->result->row_count; row++)
        most = fmax(most, urgency(looks, row));
    return most;
}

bool looks_are_due(const struct looks *looks)
{
    return looks->credit_s > 0 && most_urgency(looks) > 0;
}

uint32_t looks_choose(struct looks *looks, const struct group *group, double *look_ns)
{
    uint32_t best = group->first_row;
    for (uint32_t row = best; row < group->end_row; row++)
        best = urgency(looks, row) > urgency(looks, best) ? row : best;
    if (best == group->end_row || urgency(looks, best) == 0)
        return NO_ROW;
    const struct length *length = looks->of_rows[best].looks++ ? &later_look : &first_look;
    const double periods_ns = length->periods * STALL_PERIOD * looks->session->rows[best].call_ns;
    *look_ns = fmin(fmax(periods_ns, length->least_ns), length->longest_factor * looks->longest_ns);
    return best;
}

static void add_batch(struct stalls *stalls, double usual_ns, double elapsed_ns)
{
    stalls->usual_ns += usual_ns;
    stalls->lost_ns += elapsed_ns > STALL_FACTOR * usual_ns ? elapsed_ns - usual_ns : 0;
}

void looks_record(struct looks *looks, size_t first_sample, bool looked, double seconds)
{
    const struct session *session = looks->session;
    for (size_t i = first_sample; i < session->result->sample_count; i++) {
        const struct sample *sample = &session->result->samples[i];
        struct suspicion *of = &looks->of_rows[sample->row];
        const double usual_ns = session->rows[sample->row].call_ns * sample->calls;
        if (sample->preempted)
            continue;
        add_batch(&of->in_all, usual_ns, sample->elapsed_ns);
        if (looked)
            add_batch(&of->in_looks, usual_ns, sample->elapsed_ns);
    }
    const double share = most_urgency(looks) > grave_urgency ? urgent_share : later_share;
    /* Credit is not saved up: a burst of looks would fall in one block of time. */
    looks->credit_s = fmin(looks->credit_s, 0) + (share - looked) * seconds;
}

#include "harness/long_sample.h"

#include "harness/group.h"
#include "results/stats/constants.h"

/* A row's first long sample spans one stall period, to detect a stall; later ones, to size it. */
static const struct length {
    double periods, least_ns, longest_factor;
} first_length = {1.1, 1e6, 1}, later_length = {2.1, 6e6, 2};

/* The long samples' share of the time: while some row is above high_priority, and otherwise. */
static const double high_share = 0.5, low_share = 0.15;
/* The share of the run that the first long samples of all rows may take. */
static const double all_rows_longest_share = 0.3;
/* Interrupts alone cost less than this share of a row's time. */
static const double least_lost_share = 0.03;
/* The priority of a row that loses 40% of its time, after eight long samples. */
static const double high_priority = 0.4 * 0.4 / 8;

struct stalls {
    double usual_ns, lost_ns;
};

struct stall_record {
    uint32_t long_samples;
    struct stalls in_long, in_all;
};

struct long_sampler long_sample_begin(const struct session *session, double run_seconds)
{
    double rows = 0;
    for (size_t i = 0; i < session->group_count; i++)
        rows += (double)group_ok_rows(session, &session->groups[i]);
    return (struct long_sampler){session, g_new0(struct stall_record, session->result->row_count),
                                 .longest_ns =
                                     all_rows_longest_share * run_seconds * 1e9 / fmax(rows, 1)};
}

void long_sample_end(struct long_sampler *sampler)
{
    g_free(sampler->of_rows);
}

/* Infinite before the first long sample; then the squared share of time lost, per long sample. */
static double priority(const struct long_sampler *sampler, uint32_t row)
{
    const struct stall_record *of = &sampler->of_rows[row];
    if (!session_row_is_ok(sampler->session, row))
        return 0;
    if (!of->long_samples)
        return INFINITY;
    const double share =
        fmax(of->in_long.lost_ns / of->in_long.usual_ns, of->in_all.lost_ns / of->in_all.usual_ns);
    return share > least_lost_share ? share * share / of->long_samples : 0;
}

static double highest_priority(const struct long_sampler *sampler)
{
    double most = 0;
    for (uint32_t row = 0; row < sampler->session->result->row_count; row++)
        most = fmax(most, priority(sampler, row));
    return most;
}

bool long_sample_is_due(const struct long_sampler *sampler)
{
    return sampler->budget_s > 0 && highest_priority(sampler) > 0;
}

uint32_t long_sample_choose(struct long_sampler *sampler, const struct session_group *group,
                            double *ns)
{
    uint32_t best = group->first_row;
    for (uint32_t row = best; row < group->end_row; row++)
        best = priority(sampler, row) > priority(sampler, best) ? row : best;
    if (best == group->end_row || priority(sampler, best) == 0)
        return NO_ROW;
    const struct length *length =
        sampler->of_rows[best].long_samples++ ? &later_length : &first_length;
    const double periods_ns = length->periods * STALL_PERIOD * sampler->session->rows[best].call_ns;
    *ns = fmin(fmax(periods_ns, length->least_ns), length->longest_factor * sampler->longest_ns);
    return best;
}

static void add_batch(struct stalls *stalls, double usual_ns, double elapsed_ns)
{
    stalls->usual_ns += usual_ns;
    stalls->lost_ns += elapsed_ns > STALL_FACTOR * usual_ns ? elapsed_ns - usual_ns : 0;
}

void long_sample_record(struct long_sampler *sampler, size_t first_sample, bool is_long,
                        double seconds)
{
    const struct session *session = sampler->session;
    for (size_t i = first_sample; i < session->result->sample_count; i++) {
        const struct sample *sample = &session->result->samples[i];
        struct stall_record *of = &sampler->of_rows[sample->row];
        const double usual_ns = session->rows[sample->row].call_ns * sample->calls;
        if (sample->preempted)
            continue;
        add_batch(&of->in_all, usual_ns, sample->elapsed_ns);
        if (is_long)
            add_batch(&of->in_long, usual_ns, sample->elapsed_ns);
    }
    const double share = highest_priority(sampler) > high_priority ? high_share : low_share;
    /* A surplus is dropped, or long samples would come in bursts and all meet the same noise. */
    sampler->budget_s = fmin(sampler->budget_s, 0) + (share - is_long) * seconds;
}

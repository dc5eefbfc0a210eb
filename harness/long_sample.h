/*
 * In a long sample a worker stays on one row for long enough to meet its rare stalls. This decides
 * when to take one, of which row and for how long.
 */
#pragma once

#include "harness/session.h"

struct long_sampler {
    const struct session *session;
    struct stall_record *of_rows;
    double longest_ns; /* of a row's first long sample */
    double budget_s;   /* grows with every pass, and shrinks with those of long samples */
};

struct long_sampler long_sample_begin(const struct session *session, double run_seconds);
void long_sample_end(struct long_sampler *sampler);

bool long_sample_is_due(const struct long_sampler *sampler);
/* The group's row that needs one most, and its length; NO_ROW if none does. */
uint32_t long_sample_choose(struct long_sampler *sampler, const struct session_group *group,
                            double *ns);
/* After every pass, long or not, whose samples begin at `first_sample`. */
void long_sample_record(struct long_sampler *sampler, size_t first_sample, bool is_long,
                        double seconds);

/* When a worker stays on one row long enough to meet its rare stalls, and on which. */
#ifndef HARNESS_LOOKS_H
#define HARNESS_LOOKS_H

#include "harness/session.h"

struct looks {
    const struct session *session;
    struct suspicion *of_rows;
    double longest_ns; /* that a row gets in its first look */
    double credit_s;   /* earned by all passes, and spent by looks */
};

struct looks looks_begin(const struct session *session, double run_seconds);
void looks_free(struct looks *looks);

bool looks_are_due(const struct looks *looks);
/* The group's row that needs a look most, and for how long; NO_ROW if none does. */
uint32_t looks_choose(struct looks *looks, const struct group *group, double *look_ns);
/* After every pass, whose samples begin at `first_sample`. */
void looks_record(struct looks *looks, size_t first_sample, bool looked, double seconds);

#endif

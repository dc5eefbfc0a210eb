/* One visit to each wanted row of a group: how long it is, in which worker, and on which core. */
#pragma once

#include "harness/group.h"

struct visit_wish {
    bool visit;
    bool long_visit;   /* of a whole stall period */
    bool long_if_busy; /* a core that is not free is good for nothing else */
};

/* Below this, the six cycles that company can add reach the margin of 5%. */
#define LONE_CALL_NS 40.0

/* The rows that may share a worker with one. */
enum company {
    COMPANY_ANY,
    COMPANY_CPU_TIME,
    COMPANY_PARTNER, /* and no other row; such rows divide one worker's batches among theirs */
    COMPANY_NONE,    /* a cheap call, which also gets a long warm-up */
    COMPANIES
};

/* Zeroed at the start of a run. */
struct visitor {
    /* The caller sets these. */
    bool may_stop; /* at the deadline, with rows left to visit */
    double deadline_s;

    size_t turn; /* chooses the core */
    double turn_start_s;
    bool core_was_free;
    size_t visits;
};

enum company visits_company(const struct session *session, uint32_t row);
/* How long the calls of a long visit to the row take. */
double visits_long_ns(const struct session *session, uint32_t row);
/* Of each visit in a shared worker. `wishes` has an item for each row of the run. */
uint32_t visits_batches(const struct session_group *group, const struct visit_wish *wishes,
                        enum company company);
struct row_timing visits_plan(const struct session_group *group, uint32_t row, uint32_t batches,
                              bool is_long);
bool visits_make(struct visitor *visitor, struct session_group *group,
                 const struct visit_wish *wishes);
/* Adds what one short visit to each row takes, for a group that was probed. */
void visits_add_effort(const struct session_group *group, struct effort *effort);

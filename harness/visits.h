/* One visit to each wanted row of a group: how long it is, in which worker, and on which core. */
#pragma once

#include "harness/group.h"

struct visit_wish {
    bool visit;
    bool long_visit; /* of a whole stall period; cleared when one is made */
    bool at_once;    /* the long visit does not wait for a free core */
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

/* How long the calls of a long visit to the row take. */
double visits_long_ns(const struct session *session, uint32_t row);
/* Of each visit in a shared worker. `wishes` has an item for each row of the run. */
uint32_t visits_batches(const struct session_group *group, const struct visit_wish *wishes);
struct row_timing visits_plan(const struct session_group *group, uint32_t row, uint32_t batches,
                              bool is_long);
bool visits_make(struct visitor *visitor, struct session_group *group, struct visit_wish *wishes);

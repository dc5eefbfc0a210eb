/* Which rows the next pass visits, and for how long, from what the statistics say they lack. */
#pragma once

#include "harness/visits.h"

struct wishes {
    struct visit_wish *of; /* by row */
    unsigned *needs;       /* by row: a set of enum need */
    unsigned all_needs;    /* of any row */
    size_t lacking;        /* rows */
    bool is_proving;       /* the pass visits only the rows that need proof */
    double proving_lead_s; /* of such passes over the others, which get as much time */
};

/* Sets of enum need. */
struct heeded_needs {
    unsigned usual, of_devices;
};

/* Estimates every row from the samples so far, and keeps those of its needs that are `heeded`. */
void wishes_find_needs(struct wishes *wishes, const struct session *session,
                       struct heeded_needs heeded);
/* `evenly` takes every row, whatever it lacks. */
void wishes_make(struct wishes *wishes, const struct session *session, size_t pass, bool evenly);
void wishes_note_pass(struct wishes *wishes, double seconds);

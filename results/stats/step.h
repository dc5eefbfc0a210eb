/* How finely a clock moves, from the advances between its readings. */
#pragma once

#include <stddef.h>
#include <stdint.h>

enum step_kind {
    STEP_UNKNOWN,
    STEP_REPEATS,  /* the clock stands between its steps for longer than a call takes */
    STEP_GRID,     /* a call takes longer than a step, and the advances are multiples of one */
    STEP_AT_MOST,  /* no step showed, so it is this or finer */
    STEP_AT_LEAST, /* the clock stood still for so long */
};

/* Unknown figures are NAN. */
struct step {
    enum step_kind kind;
    double ns;
    double advance_ns;  /* the smallest between two readings in a row; the call's cost is in it */
    double equal_share; /* of those pairs */
    double backwards;   /* how many readings lay behind the one before */
};

/* Each is the later reading less the earlier, in ns. */
struct advances {
    const double *ns;
    size_t count;
};

struct step_evidence {
    struct advances in_a_row;
    struct advances apart;      /* with waits of all lengths between the readings */
    struct advances edges;      /* from one value at which the clock stood to the very next */
    double least_polled_ns;     /* of all advances while edges were awaited, or 0 */
    double polled_ns;           /* for how long they were */
    uint32_t further_backwards; /* among readings that are in none of the lists */
    double still_ns;            /* up to which an advance is no step */
    double moved_ns,
        span_ns; /* its whole advance, in so much real time; 0 if it need not keep that */
};

struct step step_of_clock(const struct step_evidence *evidence);

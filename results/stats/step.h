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

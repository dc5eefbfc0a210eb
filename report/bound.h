/* Figures that only limit the truth, and what is built on them. They show without an interval. */
#pragma once

#include "results/row.h"
#include "results/working_set.h"

enum bound { BOUND_NONE, BOUND_UPPER, BOUND_LOWER, BOUND_ROUGH = BOUND_UPPER | BOUND_LOWER };

/* For programs. */
static inline const char *bound_name(enum bound bound)
{
    static const char *const names[] = {"", "upper", "lower", "rough"};
    return names[bound];
}

/* Upper for a noisy row, and for a fixed one whose every loop lost the CPU. Takes NULL. */
static inline enum bound bound_of(const struct row *row)
{
    if (!row || !row_is_timed(row) || !row_is_disturbed(row))
        return BOUND_NONE;
    /* A cost amid work is a difference, which noise moves either way. */
    return working_set_of(&row->key).size ? BOUND_ROUGH : BOUND_UPPER;
}

static inline enum bound bound_of_step(const struct row *row)
{
    return row->step.kind == STEP_AT_MOST    ? BOUND_UPPER
           : row->step.kind == STEP_AT_LEAST ? BOUND_LOWER
                                             : BOUND_NONE;
}

/* That of a ÷ b, and of a − b. */
static inline enum bound bound_against(enum bound a, enum bound b)
{
    return a | (b & BOUND_UPPER ? BOUND_LOWER : 0) | (b & BOUND_LOWER ? BOUND_UPPER : 0);
}

/* That of a contrast of two rows of one run, whose disturbances may or may not cancel. */
static inline enum bound bound_within_run(const struct row *a, const struct row *b)
{
    return bound_of(a) || bound_of(b) ? BOUND_ROUGH : BOUND_NONE;
}

/* The bounds of several figures. Zeroed means none. */
struct bound_vote {
    size_t figures, bounded;
    enum bound all;
};

static inline void bound_vote_add(struct bound_vote *vote, enum bound bound)
{
    vote->figures++;
    vote->bounded += bound != BOUND_NONE;
    vote->all |= bound;
}

/* That of their median, which a minority of bounds cannot carry far. */
static inline enum bound bound_vote_median(const struct bound_vote *vote)
{
    return 2 * vote->bounded >= vote->figures ? vote->all : BOUND_NONE;
}

/*
 * The samples of a made-up run whose truth is known. Its rows, witnesses and disturbances have the
 * sizes that were recorded in KVM guests on Zen 5, with a timer that steps by 10 ns.
 */
#pragma once

#include "results/result.h"

enum simulated_row { SYSTEM_CALL, PRECISE_CLOCK, TINY_CALL, CPU_TIME_CLOCK, SIMULATED_ROWS };

/* What each row costs on a free core, on average, and the length of a cycle. */
extern const double simulated_cycles[SIMULATED_ROWS];
#define SIMULATED_CYCLE_NS 0.31

enum sibling_kind {
    SIBLING_VARIED,      /* other guests' work */
    SIBLING_STEADY,      /* a loop that takes every second slot */
    SIBLING_NARROW,      /* takes a few slots and leaves the window, as on Skylake */
    SIBLING_STALLED,     /* halves the window and takes no slots */
    SIBLING_UNPREDICTED, /* switches off indirect prediction */
    SIBLING_MULTIPLYING, /* slows the clock witness erratically, by up to a fifth */
    SIBLING_FLICKERING,  /* in every batch, and in three witnesses of ten */
    SIBLING_HARMLESS,    /* as varied, but costs the calls nothing */
    SIBLING_UNSEEN,      /* as varied; in the other spells, one that no witness sees costs more */
};

/* Zeroed, it is a free core on bare metal at a steady clock, measured for 5 s by 100 workers. */
struct simulation {
    uint32_t workers;
    uint32_t burst; /* further workers, which follow each other directly at the end */
    double seconds;
    double drift;         /* of the clock over the run, as a share */
    double thread_shift;  /* between the host's two threads, for system calls */
    double thread_stay_s; /* on average; 1.4 if 0 */
    double sibling_share; /* of the run, in spells */
    double rival_share;   /* of the run, from its start, in which another task wants the CPU */
    double stolen_share;  /* of the time, in gaps of a millisecond that CPU time does not show */
    double dear_share;    /* of the workers, which pay double */
    double stall_share;   /* added to the mean by a stall */
    double added_cycles;  /* if not 0, the rows come again under seccomp-args, dearer by this */
    double added_cycle_length; /* as a share: the clock is so much slower for those rows */
    const char *condition;     /* theirs, in place of seccomp-args */
    enum sibling_kind sibling;
    uint32_t stall_period; /* in calls; 5,000 if 0 */
    bool random_stalls;
    bool fixed_stalls; /* a sibling does not lengthen them */
    bool only_short_visits;
    bool short_if_free; /* the long visits all meet a sibling */
    bool light_rival;   /* it takes 1% of the time, not half */
    bool guest;
    bool spooled;       /* the result keeps its samples */
    bool unlike_others; /* the whole run is off the truth, by as much as recorded runs are */
};

/* With its summary. */
struct result simulated_run(struct simulation simulation, uint64_t *random);

/* One row as both sides have it, and its verdict. */
#pragma once

#include "results/analysis/accepted.h"
#include "results/analysis/side.h"
#include "results/analysis/timekeeping.h"
#include "results/stats/difference.h"

/* Evidence that a pass needs and a row lacks. Such a row can still fail. */
enum gap {
    GAP_NONE,
    GAP_FAILED,       /* in a run of either side */
    GAP_UNTIMED,      /* likewise */
    GAP_ENTRY,        /* one side did not observe it, so a fallback could go unseen */
    GAP_FIGURES,      /* some runs lack an interval or a mean that others have */
    GAP_MOSTLY_NOISY, /* too few of a side's boots were quiet to speak for the rest */
};

/* Rows of one kind tend to change together. */
enum call_kind {
    KIND_OTHER_CALL,
    KIND_SYSTEM_CALL, /* on both sides; these speak for kernel entry */
    KIND_CROSSING,    /* of the crossings suite, or past another boundary; each stands for itself */
    KIND_PLUGIN,      /* may move with the user's own code */
    KIND_DEVICE,      /* a device sets the cost */
    KIND_AMID_WORK,   /* under a working set: mostly the refilling, and far less sure */
    CALL_KINDS
};

/* A side's figures, as they are shown; NAN where a time would mean nothing. */
struct shown_cost {
    double of[STATISTICS];   /* in the row's unit */
    double error;            /* of the typical cost, likewise */
    double time[TIME_UNITS]; /* the typical cost in ns and in cycles */
    float time_error[TIME_UNITS];
};

struct compared {
    const struct row *row; /* for the key and the traits */
    struct side_row side[SIDES];
    struct shown_cost cost[SIDES];
    struct difference difference; /* unless `timed`, only its unit is set */
    struct timekeeping *clock;    /* its own; NULL unless a run watched the row */
    const struct accepted_cost *accepted, *accepted_step;
    enum verdict verdict;
    uint8_t gap;           /* an enum gap */
    bool gap_in_base : 1;  /* and not in NEW */
    bool timed : 1;        /* both sides have a real time, or counts that compare */
    bool by_left_out : 1;  /* NEW's figures are those of a noisy run, which is slower even so */
    bool unvouched : 1;    /* a noisy run that was left out could hide a rise */
    bool slower_in_ns : 1; /* which a verdict in cycles does not say */
    bool near_zero : 1;    /* BASE's cost is, so the change is no share of it */
    bool unlike : 1;       /* it was counted on both sides, but on unlike machines or workers */
    bool runs_differ : 1;  /* each run's count is exact, but those of a side are not all one */
    bool shares_shift;     /* the pair's entry shift explains it */
};

/* Sets `gap` and `gap_in_base`. An import records too little for any to count. */
void compared_find_gap(struct compared *row, bool imported);
/* By availability, then by entry, the difference and the readings; and no pass with a gap. */
enum verdict compared_verdict(const struct compared *row);
/* Whether its readings gave it its verdict, and not its cost. */
bool compared_by_readings(const struct compared *row);
/* Whether a line allows NEW's step. None allows a clock to stand still. */
bool compared_step_is_accepted(const struct compared *row);
/* Whether it is a counter that traps in more of NEW's runs. */
bool compared_now_traps(const struct compared *row);
enum call_kind compared_kind(const struct compared *row);
/* Whether it enters the kernel by a system call on both sides, and is none of the crossings. */
bool compared_is_system_call(const struct compared *row);
bool compared_left_kernel(const struct compared *row);

/* Whether there was anything to judge: a side measured it, or failed to. */
bool compared_is_due(const struct compared *row);
/* Whether it is neither `same` nor `skipped`; or its exact count moved. */
bool compared_has_changed(const struct compared *row);
bool compared_by_cost(const struct compared *row);
bool compared_by_entry(const struct compared *row);
bool compared_by_step(const struct compared *row);
/* Whether it is judged in instructions, and its count does not repeat exactly. */
bool compared_count_varies(const struct compared *row);
/* By how many instructions its exact count changed, if it is `same` even so; else 0. */
double compared_change_under_margin(const struct compared *row);
/* Other than between user space and a system call, which is judged as entry. */
bool compared_crossings_differ(const struct compared *row);
/* The enum evidence that some runs have and others lack. */
unsigned compared_uneven_evidence(const struct compared *row);

/* The change within its bounds, in the row's unit and in percent; NAN for what is not known. */
struct estimate compared_change(const struct compared *row, enum statistic statistic);
struct estimate compared_percent(const struct compared *row, enum statistic statistic);
/* Of the typical time in that unit, whichever the row was judged in. It has no bounds. */
double compared_percent_in(const struct compared *row, enum unit unit);
/* That of the mean where that decided, else of the typical cost. */
struct estimate compared_decisive_percent(const struct compared *row);
/* What would settle the row, if it is inconclusive. */
struct remedy compared_remedy(const struct compared *row);

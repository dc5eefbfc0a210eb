/* A bill and its lines. Costs are in ns or in instructions, and what is unknown is NAN. */
#pragma once

#include "results/analysis/bill/boundary.h"
#include "results/analysis/side.h"
#include "results/mitigations/setup.h"
#include "results/rates.h"

/* In the order of a bill. */
enum bill_kind {
    LINE_WHOLE,        /* what each crossing costs, with the defaults */
    LINE_MITIGATION,   /* the part of the total that one mitigation explains */
    LINE_REMAINDER,    /* the rest of the total */
    LINE_TOTAL,        /* the defaults less all off */
    LINE_EXTRA,        /* one mitigation that is no part of a total */
    LINE_CONDITION,    /* what a condition adds to the defaults */
    LINE_UNATTRIBUTED, /* a state less the defaults, where that prices no one mitigation */
    LINE_RESULT,       /* a result that is no part of an experiment, less the baseline */
};

struct charge {
    struct estimate cost, cycles;
    struct estimate pct;         /* of the whole */
    struct estimate side[SIDES]; /* the errors that the two sides bring */
    bool is_clear;
    bool too_high, too_low; /* it may be, since a run was disturbed */
    size_t rank;            /* among the bills, from the lowest; 0 for none */
    bool shares_rank;
};

struct cost_span {
    double least, most;
};

/* Some results that pool, and what they are called. */
struct party {
    struct subset results;
    const char *name;
};

struct bill_line {
    enum bill_kind kind;
    const char *name, *title;  /* for programs, and for people */
    struct party party[SIDES]; /* it is NEW less BASE; no results if there is no such side */
    size_t boots;              /* on the side that has fewer */
    double clock_change;       /* of NEW, as a share, if the costs were made from cycles; else 0 */
    struct charge at[BILL_COLUMNS];
    struct cost_span amid_work; /* of its cost for a system call, over the working sets */
    /* NULL, or a row that it changes far more than any boundary; `there` has percent of that. */
    const struct row *elsewhere;
    struct charge there;
    const struct row *unmeasured; /* of a condition that priced no boundary: why */
    struct posture_change change; /* from the defaults, if it is unattributed */

    /* In percent of a core. */
    struct estimate by_rate[RATES]; /* unknown where a rate was not given, or cannot be priced */
    double reach;   /* where its switches were priced: 0 is the switch, and 1 the socket switch */
    double if_deep; /* were the system calls all deep ones */
    struct cost_span if_amid_work;
};

struct bill {
    const struct setup *setup;
    struct party reference; /* the defaults; outside an experiment, the baseline */
    enum measure measure;
    bool is_ranked; /* it is of an experiment, or of a further CPU beside one */
    const struct row *rows[BOUNDARIES];
    struct bill_line *lines; /* LINE_WHOLE first */
    size_t count;
    struct strings unpriced; /* the titles of the mitigations that are on, and have no line */
    struct strings left_on;  /* and of those that the total leaves out */
    bool is_total_short;     /* one of these is known to be on */
};

/* The address holds until the next line is added. */
struct bill_line *line_add(struct bill *bill, enum bill_kind kind, const char *name,
                           const char *title);
/* The first of its kind, or NULL. */
struct bill_line *line_find(const struct bill *bill, enum bill_kind kind);
/* The kind that stands for single mitigations: LINE_EXTRA only if the bill has no others. */
enum bill_kind line_single_kind(const struct bill *bill);
bool line_has_figures(const struct bill_line *line);
/* Sets the cost, and from it the percent and whether it is clear. */
void line_charge(const struct bill *bill, struct bill_line *line, enum boundary at,
                 struct estimate cost);
/* Widens `amid_work` by a figure, unless that is too unsure to say anything. */
void line_take_amid_work(struct bill_line *line, struct estimate cost);

#define EACH_LINE(each, bill)                                                                      \
    for (struct bill_line * (each) = (bill)->lines; (each) < (bill)->lines + (bill)->count;        \
         (each)++)

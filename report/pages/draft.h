/* A report in the making, and what its sections share: headings, cells for rows, and notes. */
#pragma once

#include "report/document.h"
#include "report/view.h"

struct draft {
    const struct view *view;
    struct document doc;
    bool full;            /* every table and row, not only what suits a screen */
    bool page;            /* plots will be drawn */
    bool mail;            /* narrow, and with changed rows first */
    enum measure measure; /* of the tables and plots in hand that span several results */
    /* Signs and reasons are explained once, under the first table that has them. */
    unsigned signs_used, signs_explained;
    struct strings reasons;
    size_t reasons_explained;
};

enum sign {
    SIGN_KERNEL,
    SIGN_UNPROVEN,
    SIGN_VARIES,
    SIGN_MULTIPLEXED,
    SIGN_CHANGED,
    SIGN_DIFFERS,
    SIGN_INLINE,
    /* These stand before a figure, as part of its text. */
    SIGN_AT_MOST,
    SIGN_AT_LEAST,
    SIGN_ROUGH,
    /* These are the titles of columns. */
    SIGN_AS_RUN,
    SIGN_STEP
};
enum { DRAFT_MAIL_LINES = 6 };
enum digits { WITH_INTERVAL, BRIEF };

void draft_free(struct draft *draft);
/* A heading; among several results, a subheading with the run's name. */
void draft_section(struct draft *draft, const struct run *run, const char *title);

/* A table whose first columns name a row; draft_key_cells() fills them. */
struct table *draft_row_table(struct draft *draft);
void draft_key_cells(struct table *table, const struct key *key, enum axis omitted);
/* Drops the table's empty columns, and explains its signs and reasons. */
void draft_end_table(struct draft *draft, struct table *table);
/* Folds the table away on the page if it is long, or one of many. */
void draft_fold(struct draft *draft, struct table *table, const char *what);

void draft_sign(struct draft *draft, struct cell *cell, enum sign sign);
/*
 * The row's cost with its signs, or where it ran if it was emulated; or "-" for no row, or the
 * number of the reason why it has no figure.
 */
void draft_cost_cell(struct draft *draft, struct table *table, const struct run *run,
                     const struct row *row, enum digits digits);
/* A count of instructions, with its sign and interval if it varies. */
struct cell *draft_count_cell(struct draft *draft, struct table *table, struct estimate count);
/* A change in percent as it is shown: between counts that repeat, without an interval. */
struct estimate draft_percent(enum measure measure, struct estimate percent);
/* The half-width of its cost as a share of that; NAN if it shows none. `row` may be NULL. */
double draft_relative_interval(const struct draft *draft, const struct row *row);
/* "Nanoseconds per call", or what the run's cells have instead. `what` is "call" or the like. */
const char *draft_cells_title(const struct draft *draft, const struct run *run, const char *what);
/* The same as "Cost per call, in ns"; `under` goes after the call. */
const char *draft_cells_words(const struct draft *draft, const struct run *run, const char *under);
/* "27.3 ±0.4 ns", "≤31.0 ns (noisy)" or "120 instructions". */
const char *draft_cost_words(const struct draft *draft, const struct row *row);

/* Whether it is a mail without --full, which does not repeat its tables in words. */
static inline bool draft_is_terse(const struct draft *draft)
{
    return draft->mail && !draft->full;
}

/* Whether it is a mail that is to fit one screen, and so shows few of the rows. */
static inline bool draft_is_brief_mail(const struct draft *draft)
{
    return draft_is_terse(draft) && !selection_is_made(&draft->view->options->selection);
}

/* Intervals where that many columns of costs have room for them. */
static inline enum digits draft_digits(const struct draft *draft, size_t columns)
{
    return columns <= (draft->page ? 5U : draft->mail ? 0 : 2) ? WITH_INTERVAL : BRIEF;
}

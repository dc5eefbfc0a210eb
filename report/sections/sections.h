/* The sections of a report. Each adds nothing when the results have nothing for it. */
#ifndef REPORT_SECTIONS_SECTIONS_H
#define REPORT_SECTIONS_SECTIONS_H

#include "report/document.h"
#include "report/number.h"
#include "report/view.h"

/* A document in the making. */
struct draft {
    const struct view *view;
    struct document doc;
    bool full; /* every table and row, not only what suits a screen */
    bool page; /* plots will be drawn */
    bool mail; /* narrow, and with changed rows first */
    /* Signs and reasons are explained once, under the first table that has them. */
    unsigned signs_used, signs_explained;
    struct strings reasons;
    size_t reasons_explained;
};

enum sign {
    SIGN_KERNEL,
    SIGN_UNPROVEN,
    SIGN_NOISY,
    SIGN_EMULATED,
    SIGN_MULTIPLEXED,
    SIGN_CHANGED,
    SIGN_DIFFERS
};

enum digits { WITH_MARGIN, BRIEF };

/* draft.c: what the sections share. */
void draft_free(struct draft *draft);
/* A heading; among several results, a subheading with the run's name. */
void begin_section(struct draft *draft, const struct run *run, const char *title);
/* Among several results, its name and title tell the runs apart. `run` may be NULL. */
struct plot *begin_plot(struct draft *draft, const struct run *run, enum plot_kind kind,
                        const char *name, const char *title, const char *caption);
/* Gives each usual path its own colour, whichever of them the plot comes to have. */
void reserve_path_colours(struct plot *plot);
/* A table whose first columns name a row; add_key_cells() fills them. */
struct table *begin_row_table(struct draft *draft);
void add_key_cells(struct table *table, const struct key *key, enum axis omitted);
/* Drops the table's empty columns, and explains its signs and reasons. */
void end_table(struct draft *draft, struct table *table);
/* Folds the table away on the page if it is long, or one of many. */
void fold_if_long(struct draft *draft, struct table *table, const char *what);
void add_sign(struct draft *draft, struct cell *cell, enum sign sign);
/* The row's time with its signs; or "-" for no row, or the number of the reason why it has none. */
struct cell *add_cost_cell(struct draft *draft, struct table *table, const struct run *run,
                           const struct row *row, enum digits digits);
struct cell *add_ratio_cell(struct table *table, struct estimate ratio);
/* "27.3 ±0.4 ns", and "(noisy)" after it where that is so. */
struct words cost_words(const struct view *view, const struct row *row);
/* The first few, and how many more. */
struct words list_words(const struct strings *items, size_t most);
/* Of two rows of one run. A noisy row and a quiet one are alike only in their disturbed batches. */
struct estimate cost_ratio(const struct row *a, const struct row *b);
/* Whether the second row's time stands out from the first's, on real hardware. */
bool costs_differ(const struct row *base, const struct row *other);

/* The same, by at least 5% and the view's floor. */
bool costs_differ_much(const struct view *view, const struct row *base, const struct row *other);
/* The run's name with its warning, for a plot that shows several. */
struct words plot_name(const struct run *run);

static inline struct estimate cost_of(const struct row *row)
{
    return row_is_timed(row) ? row->figures.ns : without_interval(NAN);
}

/* Margins where that many columns of costs have room for them. */
static inline enum digits digits_for(const struct draft *draft, size_t columns)
{
    return columns <= (draft->page ? 5U : draft->mail ? 0 : 2) ? WITH_MARGIN : BRIEF;
}

#define SPREAD_CAPTION                                                                             \
    "Disturbed batches are included. The point is their median, the thick bar holds the middle "   \
    "half, and the thin one runs from the 5th to the 95th percentile."

/* One result. */
void add_cases(struct draft *draft, const struct run *run);
void add_case_plots(struct draft *draft, const struct run *run);
void add_getrandom_plot(struct draft *draft);
void add_spread(struct plot *plot, const char *series, const char *category, const struct row *row);
void add_conditions(struct draft *draft, const struct run *run);
void add_workers_and_cpus(struct draft *draft, const struct run *run);
void add_threads(struct draft *draft, const struct run *run);
void add_latency(struct draft *draft, const struct run *run);
void add_counters(struct draft *draft, const struct run *run);

/* Several. */
struct keys all_keys(const struct view *view);
void add_result_plots(struct draft *draft);
void add_side_by_side(struct draft *draft);
void add_boots(struct draft *draft);

/* Any number. */
void add_introduction(struct draft *draft);
/* The list of results, their sources, and warnings. */
void add_circumstances(struct draft *draft);
void add_report_findings(struct draft *draft);
void add_machine_tables(struct draft *draft);
void add_run_quality(struct draft *draft);
void add_method(struct draft *draft);

/* The items that add_report_findings() gathers from the sections. */
void find_in_conditions(struct draft *draft, const struct run *run);
void find_in_variants(struct draft *draft, const struct run *run);
void find_in_latency(struct draft *draft, const struct run *run);
void find_in_results(struct draft *draft);
void find_in_boots(struct draft *draft);

#endif

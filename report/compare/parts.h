/* What the files of report/compare/ share. Returned strings are the caller's to free. */
#ifndef REPORT_COMPARE_PARTS_H
#define REPORT_COMPARE_PARTS_H

#include "report/compare/compare.h"
#include "report/document.h"

/* words.c */
const char *unit_name(enum cost_unit unit);
const char *plural(size_t count);
enum mark verdict_mark(enum verdict verdict);
/* The change of the mean where that decided, else of the typical cost. */
struct estimate decisive_percent(const struct compared_row *row);
/* Whole percent where no interval vouches for more. */
struct estimate rounded_percent(struct estimate percent);
struct estimate as_ratio(struct estimate percent);
/* What sets a row apart from `plain,native,auto,1`: "ssbd, musl, 4 threads", or "". */
char *variant_name(const struct key *key);
/* "getppid by libc (ssbd)". */
char *row_name(const struct key *key);
/* "1717 → 2067 cycles, +20.4% ±0.2", of the mean when that decided; "" without a timing. */
char *row_figures(const struct compare_view *view, const struct compared_row *row);
/* Why the row has its verdict, and what would settle it; "" when there is nothing to add. */
char *row_note(const struct compared_row *row);
/* "+350 cycles (about 110 ns, +20%)". */
char *shift_figures(const struct compare_view *view, const struct entry_shift *shift);
/* "3 slower, 90 same". */
char *count_verdicts(const size_t counts[VERDICT_COUNT]);
/* What the pair's objections quote, or "". */
char *objection_details(const struct pair *pair);

/* host_ranges.c: "db1, node[03-07,09]". Past about `limit` bytes it ends in "and 12 more". */
char *host_ranges(const char *const *hosts, size_t count, size_t limit);
char *group_hosts_text(const struct host_group *group, size_t limit);

/* findings.c and notes.c: lists of sentences. */
void add_findings(struct document *doc, const struct compare_view *view, const struct pair *pair);
void add_notes(struct document *doc, const struct compare_view *view);

/* pair.c: the parts of a comparison that is no fleet. */
void add_row_table(struct document *doc, const struct compare_view *view, const struct pair *pair);
void add_narrow_tables(struct document *doc, const struct compare_view *view,
                       const struct pair *pair);
void add_machine_changes(struct document *doc, const struct pair *pair);
void add_machines(struct document *doc, const struct compare_view *view, const struct pair *pair);
void add_quality(struct document *doc, const struct pair *pair);

/* fleet.c */
void add_groups(struct document *doc, const struct compare_view *view, size_t longest_host_list);
void add_fleet_changes(struct document *doc, const struct comparison *comparison, size_t most);
void add_host_table(struct document *doc, const struct compare_view *view);

/* The row with the pair's verdict that moved most, if by more than *size percent; else NULL. */
const struct compared_row *telling_row(const struct pair *pair, double *size);

/* plots.c */
void add_change_plot(struct document *doc, const struct pair *pair);
void add_fleet_plot(struct document *doc, const struct comparison *comparison);

/* data.c: a line for each host, where compare_print_csv() has one for each row. */
void print_hosts_csv(FILE *out, const struct compare_view *view);

#endif

/* What the parts of a bill are called, and how its figures read. The text is interned. */
#pragma once

#include "report/pages/draft.h"

/* "system call", "deep call". */
const char *bill_boundary_title(enum boundary at);
/* The CPU, with whatever else tells the bill from the others of the view. */
const char *bill_machine(const struct view *view, const struct bill *bill);
/* The line's title, with its kind where that does not go without saying. */
const char *bill_line_title(const struct bill *bill, const struct bill_line *line);
/* Why a state prices no mitigation: "PTI and MDS went off", or the like. */
const char *bill_why_unattributed(const struct bill_line *line);
/* "200,000 system calls and 40,000 switches a second". */
const char *bill_rates_words(const struct rates *rates);
const char *bill_rate_title(enum rate rate);

enum bound bill_bound(const struct view *view, const struct charge *charge);
/* "12.5 ±0.4 ns" or "10 instructions"; `sign` is "" or "+". */
const char *bill_cost_words(const struct view *view, const struct bill *bill,
                            const struct charge *charge, const char *sign);
/* Its percent of the whole, as "7.1 ±0.3". */
const char *bill_percent_words(const struct view *view, const struct bill *bill,
                               const struct charge *charge);
/* A cell with the line's cost, or with its percent of the whole. */
void bill_cost_cell(struct draft *draft, struct table *table, const struct bill *bill,
                    const struct bill_line *line, enum boundary at);
void bill_percent_cell(struct draft *draft, struct table *table, const struct bill *bill,
                       const struct charge *charge);

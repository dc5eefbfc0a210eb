/* One row as both sides have it, and its verdict. */
#pragma once

#include "results/analysis/accepted.h"
#include "results/analysis/side.h"
#include "results/stats/difference.h"

struct compared {
    const struct row *row; /* its first occurrence, for the key and the traits */
    struct side_row side[SIDES];
    bool timed; /* whether `difference` holds anything */
    struct difference difference;
    enum verdict verdict;
    bool shares_shift; /* the pair's entry shift explains it */
    const struct accepted_cost *accepted;
};

/* By availability, then by entry, then by the difference. */
enum verdict compared_verdict(const struct compared *row);
/* Whether it is a plain system call on both sides: a fault or a switch is not. */
bool compared_enters_kernel(const struct compared *row);
bool compared_left_kernel(const struct compared *row);

/* The change within its bounds, in the row's unit and in percent; NAN for what is not known. */
struct estimate compared_change(const struct compared *row, enum statistic statistic);
struct estimate compared_percent(const struct compared *row, enum statistic statistic);
/* That of the mean where that decided, else of the typical cost. */
struct estimate compared_decisive_percent(const struct compared *row);

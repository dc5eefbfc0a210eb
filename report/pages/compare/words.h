/* Phrases about a comparison that several formats share. All the text is interned. */
#pragma once

#include "report/document.h"
#include "report/number.h"
#include "results/analysis/comparison.h"

/* A comparison and how it is to be shown. */
struct compare_view {
    const struct comparison *comparison;
    const char *names[SIDES]; /* for people */
    const char *command;      /* that repeats the comparison */
    bool relative;            /* no absolute time or count may appear */
    const char *title;        /* or NULL */
    bool floor_given;
    bool changed_only;
    bool has_unit; /* times are shown in `unit`, whichever they were judged in */
    enum unit unit;
    bool against_level;          /* BASE is a history's level, and no folder to add to */
    enum exit_status own_status; /* the command's; 0 stands for compare's */
};

static inline bool words_show_row(const struct compare_view *view, const struct compared *row)
{
    return !view->changed_only || compared_has_changed(row);
}

/* That in which the row's costs are shown. */
static inline enum unit words_unit(const struct compare_view *view, const struct compared *row)
{
    return view->has_unit ? view->unit : row->difference.unit;
}

/* An empty one, whose title or first line names the sides. */
struct document words_titled(const struct compare_view *view);
enum mark words_mark(enum verdict verdict);
/* Whole percent where there is no interval. */
struct estimate words_rounded_percent(struct estimate percent);

/* "1717", or "≤1720". */
struct number words_cost(double cost, enum bound bound);
/* "1717 → 2067 cycles, +20.4% ±0.2", of the mean when that decided; "" without a time. */
const char *words_figures(const struct compare_view *view, const struct compared *row);
/* Why the row has its verdict, and what would settle it; "" when there is nothing to add. */
const char *words_note(const struct compared *row);
/* The same, but "" if all there is to say is that it has no interval. */
const char *words_own_note(const struct compared *row);
/* "+350 cycles (about 110 ns, +20%)". */
const char *words_shift(const struct compare_view *view, const struct shift *shift,
                        enum bound bound);
/* "5% or 2 ns, whichever is more"; no floor applies to counts. */
const char *words_margin(const struct comparison *comparison, double threshold_pct);
/* "3 slower, 90 same". */
const char *words_counts(const size_t counts[VERDICT_COUNT]);
/* "3 boots", or "1 boot (2 runs)". */
const char *words_boots(const struct side *side);
/* " for --case getppid only", or "" where no rows were selected. */
const char *words_selection(const struct comparison *comparison);
/* The verdict line: the verdict, the exit status, how much was judged, and what was not selected.
 */
const char *words_verdict(const struct compare_view *view);
/* "microcode: 0x1 → 0x2". */
const char *words_setting(const struct setting_change *change);

/* What the formats for other systems' dashboards share: a row's name, and its one figure. */
#pragma once

#include "report/view.h"

/* How a format spells a name. Letters, digits and dashes stand for themselves in all. */
struct feed_spelling {
    const char *kept; /* and so do these */
    char escape;      /* stands before any other byte, which follows in two hex digits */
    char separator;   /* of the parts */
    char assignment;  /* between an axis and its value */
    bool names_ends;  /* the case and the path are given with their axes too */
};

/* The text in that spelling, on one line. Different texts stay different. */
const char *feed_text(const struct feed_spelling *spelling, const char *text);
/*
 * The case, the axes on which the row is not usual, the number of the run if that is above 1, and
 * the path. It depends on nothing else, and never ends in -NUMBER.
 */
const char *feed_name(const struct feed_spelling *spelling, const struct key *key, size_t run);
/* Its time or count; NULL for a bound, which a reader would take for a figure, and for none. */
const char *feed_value(const struct row *row);
/* How many of the results do not pool with each other. */
size_t feed_configurations(const struct view *view);
/* Says on standard error which figures are left out, and why. */
void feed_warn(const struct view *view);

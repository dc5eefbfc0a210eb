/* The headings under which a place in a text stands, outermost first. */
#pragma once

#include "results/import/headings.h"

enum { OUTLINE_DEPTH = 8 };

/* Zeroed means none. */
struct outline {
    struct heading headings[OUTLINE_DEPTH];
    size_t count;
    size_t earlier;   /* how many of them stood above earlier figures; the others are new */
    size_t own;       /* from here on, they stood directly above the latest figures */
    bool has_figures; /* the last of the earlier ones stood directly above figures */
    bool is_spent;    /* it names no further figures */
    bool has_prose;   /* between the last heading and here */
};

/* Replaces the last heading if `continues` says that this one goes on from it. */
void outline_add(struct outline *outline, struct heading heading, bool continues);
/* Prose ends every heading but the formal ones. */
void outline_interrupt(struct outline *outline);
/* Drops the new headings from the last one back, while they have this mark. */
void outline_drop(struct outline *outline, enum heading_mark mark, size_t from_index);
/* Figures follow, read or not: the new headings take the places of the earlier ones that they end.
 */
void outline_settle(struct outline *outline);
/* The innermost heading, or NULL. */
const struct heading *outline_last(const struct outline *outline);
/* Whether the last heading is there to name the next figures. */
bool outline_has_name(const struct outline *outline);

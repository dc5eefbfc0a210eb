/* What the calls took as run, beside their undisturbed figures, and why that was more. */
#pragma once

#include "report/pages/draft.h"

/* Of two rows, either of which may be NULL, the one that took more above its figure. */
const struct row *disturbance_worse(const struct row *a, const struct row *b);
/* That of the row's time as run, in the view's unit. */
enum bound disturbance_bound(const struct view *view, const struct row *row);
/* A cell of the column "as run": the row's excess in percent, if that is enough to show. */
void disturbance_add_cell(struct draft *draft, struct table *table, const struct row *row);
/* A finding for each result whose calls took more than their figures. */
void disturbance_find(struct draft *draft);
/* Names the row whose mean is furthest above its typical cost, if any is far. */
void disturbance_find_stalls(struct draft *draft, const struct run *run);

/* The tables of one pair of sides. */
#pragma once

#include "report/pages/compare/words.h"

void tables_add_rows(struct document *doc, const struct compare_view *view,
                     const struct pair *pair);
/* For mail: one for each verdict and unit, which its heading names. */
void tables_add_narrow(struct document *doc, const struct compare_view *view,
                       const struct pair *pair);
void tables_add_changes(struct document *doc, const struct pair *pair);
void tables_add_machines(struct document *doc, const struct compare_view *view,
                         const struct pair *pair);
void tables_add_quality(struct document *doc, const struct pair *pair);

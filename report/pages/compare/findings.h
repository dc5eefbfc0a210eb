/* What one pair's rows say, in a few sentences: the gravest first, and like rows as one. */
#pragma once

#include "report/pages/compare/words.h"

void findings_add_of_pair(struct document *doc, const struct compare_view *view,
                          const struct pair *pair);
/* Without those that only repeat the verdicts and figures of a table of rows. */
void findings_add_beyond_table(struct document *doc, const struct compare_view *view,
                               const struct pair *pair);

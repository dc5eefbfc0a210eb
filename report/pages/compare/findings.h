/* What one pair's rows say, in a few sentences: the gravest first, and like rows as one. */
#pragma once

#include "report/pages/compare/words.h"

void findings_add_of_pair(struct document *doc, const struct compare_view *view,
                          const struct pair *pair);

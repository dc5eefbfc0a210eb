/* Which hosts of a fleet may be upgraded, in words. */
#pragma once

#include "report/pages/compare/words.h"

/* Adds nothing unless the comparison is of a fleet. */
void clearance_add(struct document *doc, const struct compare_view *view, size_t longest_host_list);
/* The answer for one host, in a word. */
void clearance_add_cell(struct table *table, const struct comparison *comparison,
                        const struct pair *pair);
/* What a host that passes has against it, or "". */
const char *clearance_caveats(const struct pair *pair);

/* The machines and runs of one pair of sides. */
#pragma once

#include "report/pages/compare/words.h"

void tables_add_changes(struct document *doc, const struct pair *pair);
void tables_add_machines(struct document *doc, const struct compare_view *view,
                         const struct pair *pair);
void tables_add_quality(struct document *doc, const struct pair *pair);

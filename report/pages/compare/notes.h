/* What the verdicts rest on: the unit, the boots behind them, and what could not be judged. */
#pragma once

#include "report/pages/compare/words.h"

void notes_add(struct document *doc, const struct compare_view *view);
/* Of a pair: only those that a reader of its figures cannot do without, and no heading. */
void notes_add_warnings(struct document *doc, const struct compare_view *view);

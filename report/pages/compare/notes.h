/* What the verdicts rest on: the unit, the boots behind them, and what could not be judged. */
#ifndef REPORT_PAGES_COMPARE_NOTES_H
#define REPORT_PAGES_COMPARE_NOTES_H

#include "report/pages/compare/words.h"

void notes_add(struct document *doc, const struct compare_view *view);

#endif

/* The table of a pair's rows. */
#pragma once

#include "report/pages/compare/words.h"

/* Those that the view shows. */
void rows_add_table(struct document *doc, const struct compare_view *view, const struct pair *pair);
/* For mail. `rows` are const struct compared of the pair. */
void rows_add_narrow_table(struct document *doc, const struct compare_view *view,
                           const struct pair *pair, const GPtrArray *rows);
/* Sums up the due rows of the pair that are not among `rows`, if there are any. */
void rows_add_rest(struct document *doc, const struct compare_view *view, const struct pair *pair,
                   const GPtrArray *rows);
/* The due rows that the view shows, gravest first. */
GPtrArray *rows_shown(const struct compare_view *view, const struct pair *pair);

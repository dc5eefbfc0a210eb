/* The table of a pair's rows. */
#pragma once

#include "report/pages/compare/words.h"

/* Those that the view shows. */
void rows_add_table(struct document *doc, const struct compare_view *view, const struct pair *pair);
/* For mail. `rows` are const struct compared of the pair. */
void rows_add_narrow_table(struct document *doc, const struct compare_view *view,
                           const struct pair *pair, const GPtrArray *rows);
/* A sentence on the pair's due rows that are not among `rows`; "" if there are none. */
const char *rows_sum_up_rest(const struct compare_view *view, const struct pair *pair,
                             const GPtrArray *rows);
/* The due rows that the view shows, gravest first. */
GPtrArray *rows_shown(const struct compare_view *view, const struct pair *pair);

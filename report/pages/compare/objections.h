/* Objections in words. All the text is interned. */
#pragma once

#include "report/pages/compare/words.h"

/* What is the same for all hosts that have it: "missing from NEW". */
const char *objections_cause(const struct objection *objection);
/* That, with how much it is about and what the folders say. */
const char *objections_text(const struct objection *objection);
/* All that the pair's blocking objections quote, or "". */
const char *objections_details(const struct pair *pair);
/* The ways out of them, or "". */
const char *objections_remedies(const struct pair *pair);

/* Those that block a pass; the others; or of the others, those that a reader of costs needs. */
enum objections_part { OBJECTIONS_BLOCKING, OBJECTIONS_OTHER, OBJECTIONS_ON_COSTS };
void objections_add_of_pair(struct document *doc, const struct pair *pair,
                            enum objections_part part);
/* An item for each cause that blocks no host, with the hosts that have it. */
void objections_add_of_fleet(struct document *doc, const struct comparison *comparison,
                             size_t longest_host_list);

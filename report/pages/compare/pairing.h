/* What `compare` says of boots that came in pairs. */
#pragma once

#include "report/document.h"
#include "report/render/record.h"
#include "results/analysis/pair.h"

/* In place of the note on each side's boots. */
void pairing_add_notes(struct document *doc, const struct pair *pair);
/* The key `paired`. */
void pairing_put(struct record *parent, const struct pair *pair);
/* The step for an inconclusive row that wants so many more pairs. */
const char *pairing_advice(const struct compared *row, double pairs);

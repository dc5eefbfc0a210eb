/* Phrases about what a clock's readings show. All the text is interned. */
#pragma once

#include "report/pages/compare/words.h"

/* The findings about a row's readings, each of which may stand beside a graver verdict. */
enum reading_finding { READINGS_BACKWARDS, READINGS_COARSER, READINGS_ACCEPTED, READING_FINDINGS };

bool readings_have(const struct compared *row, enum reading_finding finding);
enum verdict readings_verdict(enum reading_finding finding);
/* Of the gravest finding that the row has; "" without one. */
const char *readings_verdict_name(const struct compared *row);
/* "step 1 ms → 4 ms", or "backward readings 0 → 3"; "" if the row has no such finding. */
const char *readings_evidence(const struct compare_view *view, const struct compared *row,
                              enum reading_finding finding);
/* words_note(), and what its readings show. */
const char *readings_note(const struct compare_view *view, const struct compared *row);
/* The counts of both sides, wherever NEW has any; else "". */
const char *readings_backwards(const struct compared *row);
/* Of the hosts' rows with the finding, the one that shows it most; or NULL. */
const struct compared *readings_worst(const struct pair *const *pairs, size_t count,
                                      enum reading_finding finding);

/* Why a row is inconclusive, and what to do about it. All the text is interned. */
#pragma once

#include "results/analysis/compared.h"

/* A disturbance, in a report that has no BASE and NEW; "" for none. */
const char *doubts_of_disturbance(enum doubt doubt);
/* `remedy` may be that of several rows that are alike. It has no absolute figure. */
const char *doubts_of_row(const struct compared *row, struct remedy remedy);
/* The same for the newest result of a history. */
const char *doubts_of_newest(const struct compared *row, struct remedy remedy);
/* The same without any figure, so that hosts can share it. */
const char *doubts_of_host(const struct compared *row);
/* Whether one advice serves both inconclusive rows. */
bool doubts_are_alike(const struct compared *a, const struct compared *b);

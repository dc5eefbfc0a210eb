/* The advice on clocks in words, for the pages and for JSON. All the text is interned. */
#pragma once

#include "report/view.h"

/* The clock with its cost and step, or why there is none. */
const char *clock_words_of_choice(const struct clock_choice *choice);
/* What the counter saves against the clock, or "". */
const char *clock_words_of_saving(const struct raw_counter *counter, const struct row *clock);
/* "the kernel keeps time by it (tsc)". */
const char *clock_words_of_ground(const struct result *result, const struct raw_counter *counter,
                                  enum ground ground);

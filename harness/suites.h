/* The suites that --suite names. A set of them has the bit 1 << suite for each enum suite. */
#pragma once

#include "util/strings.h"
#include "workloads/traits.h"

bool suites_check(const struct strings *words);
/* The set that one word names, which is empty for an unknown one. */
unsigned suites_called(const char *word);
/* The set that the words name; without words, the default. */
unsigned suites_chosen(const struct strings *words);
/* The set that measures a case: its own suite, and those in which it is a control. */
unsigned suites_of(const struct traits *traits);
/* How long a run of a set lasts, where it has one group of rows and a free core. */
double suites_seconds(unsigned chosen);
/* The words that --suite takes. */
char *suites_words(const char *separator);
const char *suites_name(enum suite suite);

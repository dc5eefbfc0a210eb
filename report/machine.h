/* The machine of a result, in a line. */
#pragma once

#include "results/result.h"

/* A set of the facts that the line gives. */
enum { MACHINE_ALL_FACTS = UINT8_MAX };

/*
 * "AMD EPYC running at 3.43 GHz, KVM guest, Linux 6.12, glibc 2.36, clocksource tsc": those of the
 * facts that the result records. `ghz` may be NAN. Interned.
 */
const char *machine_words(const struct result *result, unsigned facts, double ghz);
/* Whether that meta key is one of the facts. */
bool machine_has_fact(const char *key);
/* Those in which the two agree. */
unsigned machine_shared_facts(const struct result *a, const struct result *b);

/* What the recorders of the machine share. A fact that cannot be read is "". */
#pragma once

#include "results/result.h"

#define CPU_FOLDER "/sys/devices/system/cpu"

/* Records the allocated `value`, and frees it. */
void fact_record(struct result *result, const char *key, char *value);
/* The first of the allocated strings that is not empty. Frees the other. */
char *fact_either(char *preferred, char *fallback);
/*
 * Runs `ask` in a child that is started as a worker is, and waits for it. The child shares the
 * caller's memory, so it leaves its answer in `answer`, and must make system calls only.
 */
void fact_ask_in_child(void (*ask)(void *answer), void *answer);

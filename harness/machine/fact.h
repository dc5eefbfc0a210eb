/* What the recorders of the machine share. A fact that cannot be read is "". */
#pragma once

#include "results/result.h"

#define CPU_FOLDER "/sys/devices/system/cpu"

/* Records the allocated `value`, and frees it. */
void fact_record(struct result *result, const char *key, char *value);
/* The first of the allocated strings that is not empty. Frees the other. */
char *fact_either(char *preferred, char *fallback);

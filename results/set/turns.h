/* Finds configurations that take turns on one machine. Their results are no single series. */
#pragma once

#include "results/set/timeline.h"

/* Two that were both measured on each of two recent nights, in words; or NULL. */
const char *turns_find(const struct timeline *timeline, enum night_order order);

/* Finds out whether a device can be timed. */
#pragma once

#include "workloads/call.h"

/* Reads it many times in a row, and gives the obstacle if it refuses one, or is too slow. */
struct obstacle device_try(const struct call *call, uint32_t row);

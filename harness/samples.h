/* Turns a worker's batches, in ticks, into the result's samples. */
#pragma once

#include "harness/launch.h"

/* The receiver of a group's JOB_TIME launch. */
bool samples_receive(void *context, const struct reply *reply);

/* Finds the workers that a run asks for, and learns from each what it is and has. */
#pragma once

#include "harness/session.h"

/* `cpu` is where their timers are calibrated. */
bool describe_workers(struct session *session, uint32_t cpu);

/* Tries each wrapper before any row is probed, and records wrappers and preloaded libraries. */
#pragma once

#include "harness/session.h"

/* A group's rows become unavailable if its wrapper fails, or changes the timer. */
bool vetting_do(struct session *session);

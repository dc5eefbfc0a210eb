/* The exact method: counts each row's instructions, in a guest of `boot --exact`. */
#pragma once

#include "harness/session.h"

/* Fails unless every worker's counter counts instructions, and records which workers they are. */
bool exact_prepare(const struct session *session);
bool exact_measure(struct session *session);

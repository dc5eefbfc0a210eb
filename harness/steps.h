/* Finds how finely each clock really moves. */
#pragma once

#include "harness/session.h"

bool steps_measure(struct session *session);

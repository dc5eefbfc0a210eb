/* Multiplies what was asked for into groups and rows. */
#pragma once

#include "harness/session.h"

bool plan_rows(struct session *session);

/* Multiplies what was asked for into groups and rows. */
#ifndef HARNESS_PLAN_H
#define HARNESS_PLAN_H

#include "harness/session.h"

bool plan_rows(struct session *session);

#endif

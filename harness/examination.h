/* Fills in the `examined` of the probed rows by which programs read a clock or their CPU. */
#pragma once

#include "harness/session.h"

bool examination_make(struct session *session);

/*
 * The default method. It visits every row in passes, and goes on until the statistics have what
 * they need or the time is over.
 */
#pragma once

#include "harness/session.h"

bool adaptive_measure(struct session *session);

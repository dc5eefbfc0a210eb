/*
 * The default method. Surveys, in which a fresh worker times every row a few times, alternate with
 * long samples, in which one stays on one row long enough to meet its rare stalls.
 */
#pragma once

#include "harness/session.h"

bool adaptive_measure(struct session *session);

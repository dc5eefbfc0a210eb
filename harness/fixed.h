/* The classic protocol of published posts: long loops, rotated from repeat to repeat. */
#pragma once

#include "harness/session.h"

bool fixed_measure(struct session *session);

/* The classic protocol of published posts: long loops, rotated from repeat to repeat. */
#ifndef HARNESS_FIXED_H
#define HARNESS_FIXED_H

#include "harness/session.h"

bool fixed_measure(struct session *session);

#endif

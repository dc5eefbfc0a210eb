/* The driver's side of `verify`: the checks run in a worker, whose KTAP is passed on. */
#pragma once

#include <stdio.h>

#include "util/strings.h"

struct verification {
    const char *worker;
    struct strings cases; /* globs; none means all */
    double seconds;
};

/* Counts the failed checks. Fails unless every planned check was reported. */
bool harness_verify(const struct verification *request, FILE *out, size_t *failures);

/*
 * Goes through all that the folders hold beside the figures, and through what the rows left
 * unjudged, and raises an objection for each sign of trouble.
 */
#pragma once

#include "results/analysis/pair.h"

/* The pairs are concluded, and are the hosts of one fleet or a single pair. */
void audit_pairs(struct pair *pairs, size_t count, bool expect_reboot);

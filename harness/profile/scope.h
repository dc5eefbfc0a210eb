/* Which parts of a profile apply here. False has set fail_message(). */
#pragma once

#include "harness/profile/syntax.h"

/* Adds the architectures that the profile names for this machine to libseccomp's filter. */
bool scope_add_arches(json_t *profile, void *filter, struct strings *ignored);

/*
 * Judges a rule's `includes` and `excludes`. `capabilities` is the container's bounding set, or
 * NULL for Docker's default one.
 */
bool scope_of_rule(json_t *rule, json_t *capabilities, struct strings *ignored, bool *applies);

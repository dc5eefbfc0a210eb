/*
 * What a seccomp filter that this process inherited does to the tool's system calls. A filter that
 * kills sends a signal that cannot be caught, so each call is first tried in a child.
 */
#pragma once

#include <stdbool.h>

#include "harness/sandbox_calls.h"

enum sandbox_way { BY_ERROR = 1, BY_KILLING = 2, BY_ANY_WAY = BY_ERROR | BY_KILLING };

/* True also where /proc cannot be read. */
bool sandbox_has_filter(void);

/* Such as "a seccomp filter kills for prctl", or NULL. `uses` is a set of enum sandbox_use. */
const char *sandbox_denial(unsigned uses, enum sandbox_way way);

/*
 * Before a command starts: fails if a call is denied that it cannot do without, and warns of those
 * that it may yet be killed for.
 */
bool sandbox_admits(unsigned uses);

/* The command that measures a result again. */
#pragma once

#include "results/result.h"

/* "" if it records none. That of an exact result is a `boot`, which writes to `folder`. */
const char *repeat_command(const struct result *result, const char *folder);

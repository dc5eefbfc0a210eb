/* The lines that send-to-lava.sh, of Linaro's test-definitions, turns into LAVA's test cases. */
#pragma once

#include <stdio.h>

#include "report/view.h"

/* False has set fail_message(). */
bool lava_print(FILE *out, const struct view *view);

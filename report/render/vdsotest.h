/* The lines of vdsotest-bench: its cases, in its order. */
#pragma once

#include <stdio.h>

#include "report/view.h"

/* False has set fail_message(). */
bool vdsotest_print(FILE *out, const struct view *view);

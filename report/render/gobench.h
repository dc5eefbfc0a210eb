/* Go's benchmark format, which benchstat, Bencher and github-action-benchmark read. */
#pragma once

#include <stdio.h>

#include "report/view.h"

/* False has set fail_message(). */
bool gobench_print(FILE *out, const struct view *view);

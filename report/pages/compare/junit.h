/* JUnit XML: a test case for each row, or for each host of a fleet. */
#pragma once

#include "report/pages/compare/words.h"

void junit_print(FILE *out, const struct compare_view *view);

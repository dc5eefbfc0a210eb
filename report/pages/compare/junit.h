/* JUnit XML: a test case for each row, or for each host of a fleet. */
#ifndef REPORT_PAGES_COMPARE_JUNIT_H
#define REPORT_PAGES_COMPARE_JUNIT_H

#include "report/pages/compare/words.h"

void junit_print(FILE *out, const struct compare_view *view);

#endif

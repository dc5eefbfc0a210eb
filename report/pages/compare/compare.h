/* A comparison, shown in a format. Write errors are left in `out`. */
#pragma once

#include "report/pages/compare/words.h"

/* Ended by NULL; the first is the default. */
extern const char *const compare_format_names[];

/* Whether the comparison can be shown so. False has set fail_message(). */
bool compare_check_view(const struct compare_view *view, int format);
void compare_print(FILE *out, const struct compare_view *view, int format);
/* As text without the rows, and with the caller's `remarks` before the verdict. */
void compare_print_brief(FILE *out, const struct compare_view *view, const struct strings *remarks);
/* False has set fail_message(). */
bool compare_write_page(const struct compare_view *view, const char *folder);

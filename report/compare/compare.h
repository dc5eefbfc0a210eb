/* A comparison, shown. Write errors are left in `out`. */
#ifndef REPORT_COMPARE_COMPARE_H
#define REPORT_COMPARE_COMPARE_H

#include <stdio.h>

#include "results/compare/comparison.h"

struct compare_view {
    const struct comparison *comparison;
    const char *names[SIDES]; /* for people */
    const char *command;      /* that repeats the comparison */
    bool relative;            /* no absolute time may appear */
};

void compare_print_text(FILE *out, const struct compare_view *view);
void compare_print_markdown(FILE *out, const struct compare_view *view);
void compare_print_mail(FILE *out, const struct compare_view *view);
void compare_print_csv(FILE *out, const struct compare_view *view);
void compare_print_json(FILE *out, const struct compare_view *view);
void compare_print_junit(FILE *out, const struct compare_view *view);
/* False has set fail_message(). */
bool compare_write_page(const struct compare_view *view, const char *folder);

#endif

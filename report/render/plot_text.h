/* Users' text as a gnuplot string, in which nothing runs and nothing is markup. */
#pragma once

#include <stdio.h>

/* At most `longest` columns. The script's variable `png` tells which terminal is drawing. */
void plot_text_put(FILE *out, const char *text, size_t longest);
size_t plot_text_width(const char *text, size_t longest);

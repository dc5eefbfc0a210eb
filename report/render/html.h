/* A document as one HTML file that needs no other. */
#pragma once

#include "report/document.h"

/* Marks a file as generated, so that a later report may replace it. */
#define HTML_GENERATOR_MARK "<!-- Written by vdsobench -->"

/* Embeds the plots that gnuplot has drawn in `folder`. False has set fail_message(). */
bool render_html(FILE *out, const struct document *doc, const char *folder);

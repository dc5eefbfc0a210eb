/* A document as CommonMark with GitHub's tables. Write errors are left in `out`. */
#pragma once

#include "report/document.h"

void render_markdown(FILE *out, const struct document *doc);
/* The same with links to the plots' SVG files, which must be in the same folder. */
void render_markdown_with_plots(FILE *out, const struct document *doc);

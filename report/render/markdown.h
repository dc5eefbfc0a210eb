/* A document as CommonMark with GitHub's tables. Write errors are left in `out`. */
#ifndef REPORT_RENDER_MARKDOWN_H
#define REPORT_RENDER_MARKDOWN_H

#include "report/document.h"

void render_markdown(FILE *out, const struct document *doc);
/* The same with links to the plots' SVG files, which must be in the same folder. */
void render_markdown_with_plots(FILE *out, const struct document *doc);

#endif

/* Draws a document's plots with gnuplot. */
#ifndef REPORT_RENDER_GNUPLOT_H
#define REPORT_RENDER_GNUPLOT_H

#include "report/document.h"

/* Writes each as SVG and PNG into `folder`. False has set fail_message(). */
bool gnuplot_draw(const struct document *doc, const char *folder);

#endif

/* Draws a document's plots with gnuplot. */
#pragma once

#include "report/document.h"

/* Writes each as SVG and PNG into `folder`. False has set fail_message(). */
bool gnuplot_draw(const struct document *doc, const char *folder);

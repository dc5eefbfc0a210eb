/* Draws a document's plots with gnuplot. */
#pragma once

#include "report/document.h"

/* Written beside the plots; hidden, so that it is not taken for part of the report. */
#define GNUPLOT_MESSAGES ".messages"

/*
 * Writes each one's script, data, SVG and PNG into `folder`, and the hidden files of its narrow
 * rendition. False has set fail_message().
 */
bool gnuplot_draw(const struct document *doc, const char *folder);

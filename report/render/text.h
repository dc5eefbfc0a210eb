/* A document as plain text. Write errors are left in `out`. */
#pragma once

#include "report/document.h"

/* 100 columns; colour on a terminal. */
void render_text(FILE *out, const struct document *doc);
/* ASCII, 72 columns. */
void render_mail(FILE *out, const struct document *doc);

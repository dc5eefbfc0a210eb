/* A table as plain text of a fixed width. */
#pragma once

#include "report/render/plain.h"

/* To fit, it drops optional columns, wraps words, narrows the gaps, and then splits the table. */
void plain_table(FILE *out, const struct plain_style *style, const struct table *table);

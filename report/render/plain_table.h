/* A table as plain text of a fixed width. */
#ifndef REPORT_RENDER_PLAIN_TABLE_H
#define REPORT_RENDER_PLAIN_TABLE_H

#include "report/render/plain.h"

/* To fit, it drops optional columns, wraps words, narrows the gaps, and at last splits the table.
 */
void plain_table(FILE *out, const struct plain_style *style, const struct table *table);

#endif

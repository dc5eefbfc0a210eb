/* The characters, colours and line breaks of plain text, for a terminal or for mail. */
#pragma once

#include <stdio.h>

#include "report/table.h"

struct plain_style {
    size_t width;
    size_t table_indent;
    bool mail; /* ASCII only, and no line that git would take for a patch or a comment */
    bool colour;
};

struct wrapping {
    const char *first, *later; /* what starts the first line, and the others */
    const char *on, *off;      /* escape sequences around the text of each line */
    const char *continued;     /* what ends each line but the last */
};

/* A copy with nothing in it that `style` may not show. */
char *plain_text(const struct plain_style *style, const char *text);
/* The escape sequences around marked text; "" without colour. */
const char *plain_mark_on(const struct plain_style *style, enum mark mark);
const char *plain_mark_off(const struct plain_style *style, enum mark mark);

/* The bytes of printable text that fill a line, broken at a space if there is one; never 0. */
size_t plain_line_length(const char *text, size_t width);
void plain_put_wrapped(FILE *out, const struct plain_style *style, const char *text,
                       struct wrapping how);

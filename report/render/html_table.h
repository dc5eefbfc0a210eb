#pragma once

#include <stdio.h>

#include "report/table.h"

/* With the classes and attributes that page.css and page.js go by. */
void html_table(FILE *out, const struct table *table);

/* The class that gives a mark its colour; "" for none. */
static inline const char *html_table_mark_class(enum mark mark)
{
    static const char *const classes[] = {
        [MARK_NONE] = "",         [MARK_GOOD] = "good",   [MARK_BAD] = "bad",
        [MARK_NOTICE] = "notice", [MARK_FAINT] = "faint",
    };
    return classes[mark];
}

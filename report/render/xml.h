/* Escaping for XML and HTML. */
#pragma once

#include <stdio.h>

/* Any text, as an element's content or a quoted attribute's value. Controls are made visible. */
void xml_put(FILE *out, const char *raw);

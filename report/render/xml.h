/* Escaping for XML and HTML. */
#ifndef REPORT_RENDER_XML_H
#define REPORT_RENDER_XML_H

#include <stdio.h>

/* Any text, as an element's content or a quoted attribute's value. Controls are made visible. */
void xml_put(FILE *out, const char *raw);

#endif

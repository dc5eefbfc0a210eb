#include "report/render/xml.h"

#include "util/text.h"

void xml_put(FILE *out, const char *raw)
{
    g_autofree char *shown = text_printable(raw), *escaped = g_markup_escape_text(shown, -1);
    fputs(escaped, out);
}

#include "util/notify.h"

#include <stdio.h>

#include "util/text.h"

void notify(const char *format, ...)
{
    g_autofree char *text = TEXT_OF_ARGUMENTS(format);
    g_autofree char *visible = text_printable(text);
    fprintf(stderr, "vdsobench: %s\n", visible);
}

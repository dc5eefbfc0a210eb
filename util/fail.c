#include "util/fail.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "util/text.h"

static char *message;

void set_failure(bool with_errno, const char *format, ...)
{
    const int cause = errno;
    va_list arguments;
    va_start(arguments, format);
    char *text = xvasprintf(format, arguments);
    va_end(arguments);
    free(message);
    message = with_errno ? xasprintf("%s: %s", text, strerror(cause)) : xstrdup(text);
    free(text);
    errno = cause;
}

const char *failure(void)
{
    return message ? message : "";
}

void notify(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    char *text = xvasprintf(format, arguments);
    va_end(arguments);
    char *visible = printable(text);
    fprintf(stderr, "vdsobench: %s\n", visible);
    free(visible);
    free(text);
}

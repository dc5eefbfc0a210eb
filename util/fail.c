#include "util/fail.h"

#include <errno.h>

#include "util/text.h"

static char *message;

void fail_set(bool with_errno, const char *format, ...)
{
    const int cause = errno;
    char *text = TEXT_OF_ARGUMENTS(format);
    if (with_errno)
        text_append(&text, ": %s", strerror(cause));
    g_free(message);
    message = text;
    errno = cause;
}

const char *fail_message(void)
{
    return message ?: "";
}

#include "util/fail.h"

#include <errno.h>

#include "util/text.h"

static char *message;
static int message_errno;

void fail_set(bool with_errno, const char *format, ...)
{
    const int cause = errno;
    char *text = TEXT_OF_ARGUMENTS(format);
    if (with_errno)
        text_append(&text, ": %s", strerror(cause));
    g_free(message);
    message = text;
    message_errno = with_errno ? cause : 0;
    errno = cause;
}

const char *fail_message(void)
{
    return message ?: "";
}

int fail_cause(void)
{
    return message_errno;
}

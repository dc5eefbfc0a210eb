#include "util/fail.h"

#include <errno.h>

#include "util/text.h"

static GPrivate message = G_PRIVATE_INIT(g_free);
static _Thread_local int message_errno;

void fail_set(bool with_errno, const char *format, ...)
{
    const int cause = errno;
    char *text = TEXT_OF_ARGUMENTS(format);
    if (with_errno)
        text_append(&text, ": %s", strerror(cause));
    g_private_replace(&message, text);
    message_errno = with_errno ? cause : 0;
    errno = cause;
}

const char *fail_message(void)
{
    return g_private_get(&message) ?: "";
}

int fail_cause(void)
{
    return message_errno;
}

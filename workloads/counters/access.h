/* Whether PR_SET_TSC lets this process read the CPU's counter. The driver uses the inline part. */
#pragma once

#include <signal.h>
#include <stdbool.h>
#include <sys/prctl.h>

#define ACCESS_FORBIDDEN_TEXT "PR_SET_TSC forbids reading the CPU's counter"

enum counter_access {
    ACCESS_ALLOWED,
    ACCESS_FORBIDDEN,
    ACCESS_ANSWERED, /* forbidden, but a signal handler or a tracer supplies the value */
};

/* The setting passes through fork, and on x86 through exec too. */
static inline bool access_is_restricted(void)
{
    int mode = PR_TSC_ENABLE;
    return prctl(PR_GET_TSC, &mode, 0L, 0L, 0L) == 0 && mode == PR_TSC_SIGSEGV;
}

/* Found out once, so that a worker can ask before it installs a filter. */
enum counter_access access_to_counter(void);

/* For a signal handler, with its arguments: whether a forbidden read raised the signal. */
bool access_was_refused(const siginfo_t *info, const void *context);

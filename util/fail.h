/*
 * Errors. A function that cannot do its job returns `fail(...)`, which keeps the message and is
 * false. Callers pass that on, and main() prints the message once.
 */
#ifndef UTIL_FAIL_H
#define UTIL_FAIL_H

#include <stdbool.h>

#include "util/alloc.h"

enum exit_status { EXIT_FINE = 0, EXIT_FINDING = 1, EXIT_TROUBLE = 2, EXIT_INCONCLUSIVE = 3 };

/* The arguments may include failure(), to put context around an earlier message. */
#define fail(...) (set_failure(false, __VA_ARGS__), false)
/* The same, followed by ": " and the text of errno. */
#define fail_errno(...) (set_failure(true, __VA_ARGS__), false)

void set_failure(bool with_errno, const char *format, ...) PRINTF_LIKE(2, 3);
const char *failure(void);

/* One line on standard error, after "vdsobench: ", with control characters made visible. */
void notify(const char *format, ...) PRINTF_LIKE(1, 2);

#endif

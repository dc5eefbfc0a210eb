/*
 * Errors. A function that cannot do its job returns `fail(...)`, which keeps the message and is
 * false. Callers pass that on, and main() prints the message once. Each thread has its own.
 */
#pragma once

#include <glib.h>
#include <stdbool.h>

enum exit_status {
    EXIT_FINE = 0,
    EXIT_FINDING = 1,
    EXIT_TROUBLE = 2,
    EXIT_INCONCLUSIVE = 3,
    /* In place of those two, what makes `git bisect run` stop, and try another commit. */
    EXIT_BISECT_STOP = 128,
    EXIT_BISECT_SKIP = 125,
};

/* The arguments may include fail_message(), to put context around an earlier message. */
#define fail(...) (fail_set(false, __VA_ARGS__), false)
/* The same, followed by ": " and the text of errno. */
#define fail_errno(...) (fail_set(true, __VA_ARGS__), false)

void fail_set(bool with_errno, const char *format, ...) G_GNUC_PRINTF(2, 3);
const char *fail_message(void);
/* The errno that ends the message, or 0. */
int fail_cause(void);

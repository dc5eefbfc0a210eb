/* Time namespaces for checks, and whether a call stays in user space inside one. */
#pragma once

#include <stdint.h>

/* The caller's later children start in a fresh namespace; the caller stays where it is. */
void timens_enter_for_children(void);
/* How far that namespace shifts a clock. */
int64_t timens_shift_ns(long clock);

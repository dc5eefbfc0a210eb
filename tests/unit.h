/* cmocka, with the headers that it needs first. */
#pragma once

#include <math.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>
#include <stdlib.h>

/* cmocka 2 deprecates assert_in_range for names that cmocka 1.1 lacks. */
#define CMOCKA_DISABLE_DEPRECATION_WARNINGS
#include <cmocka.h>

/* util/fail.h has a fail() of its own. */
#undef fail
#undef fail_msg
#define fail_msg(...) (print_error(__VA_ARGS__), print_error("\n"), _fail(__FILE__, __LINE__))

#define assert_within(value, expected, share)                                                      \
    do {                                                                                           \
        const double found_ = (value), wanted_ = (expected);                                       \
        if (!(fabs(found_ - wanted_) <= (share)*fabs(wanted_)))                                    \
            fail_msg("%s is %.10g, not %.10g", #value, found_, wanted_);                           \
    } while (0)

/* Frees `text`. */
static inline void assert_text(char *text, const char *expected)
{
    assert_string_equal(text, expected);
    free(text);
}

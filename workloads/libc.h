/* Which libc the worker is built with, where the libc does not say. */
#pragma once

#include <stdlib.h>

/* musl has no macro or function that names it, but no other libc guards its types in this way. */
#if !defined(__GLIBC__) && defined(__DEFINED_size_t)
#define LIBC_IS_MUSL
#endif

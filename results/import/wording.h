/* How alike two headings read. Words that name a side, such as "before" and "6.1", are all one. */
#pragma once

#include <stdbool.h>
#include <stddef.h>

/* How many words of `a` are in `b` too. */
size_t wording_shared(const char *a, const char *b);
/* Whether it could stand above any figures: "Benchmark results". */
bool wording_is_generic(const char *text);
/* "Board A" and "Board B". */
bool wording_starts_alike(const char *a, const char *b);
/* Whether they differ in nothing but the side: "Old kernel" and "New kernel". */
bool wording_is_pair(const char *a, const char *b);

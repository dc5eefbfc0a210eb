/* The order of kernel releases, as `uname -r` gives them. */
#pragma once

/* As strcmp(). 6.12.9 is before 6.12.10, and 6.13-rc7 before 6.13. A commit's hash has no order. */
int version_compare(const char *a, const char *b);

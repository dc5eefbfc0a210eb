/* Host names as ranges, the way cluster tools write them. */
#pragma once

#include <stddef.h>

/* "db1, node[03-07,09]", interned. Past about `limit` bytes it ends in "and 12 more". */
const char *ranges_of_hosts(const char *const *hosts, size_t count, size_t limit);

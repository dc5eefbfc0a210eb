/* A history, shown in a format. `name` is its folder's. Write errors are left in `out`. */
#pragma once

#include "results/analysis/history/history.h"

/* Ended by NULL; the first is the default. */
extern const char *const history_format_names[];

void history_print(FILE *out, const struct history *history, const char *name, int format);
/* False has set fail_message(). */
bool history_write_page(const struct history *history, const char *name, const char *folder);

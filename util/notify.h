/* Progress and warnings, for people. */
#pragma once

#include <glib.h>

/* One line on standard error, after "vdsobench: ", with control characters made visible. */
void notify(const char *format, ...) G_GNUC_PRINTF(1, 2);

/* Progress and warnings, for people. */
#ifndef UTIL_NOTIFY_H
#define UTIL_NOTIFY_H

#include <glib.h>

/* One line on standard error, after "vdsobench: ", with control characters made visible. */
void notify(const char *format, ...) G_GNUC_PRINTF(1, 2);

#endif

/* A progress bar on standard error, shown on a terminal only. */
#pragma once

/* By system call, since a preloaded library may stop or bend libc's clock. */
double harness_seconds(void);

void progress_show(const char *activity, double fraction);
void progress_clear(void);

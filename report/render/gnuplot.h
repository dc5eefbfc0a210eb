/* Runs gnuplot. */
#ifndef REPORT_RENDER_GNUPLOT_H
#define REPORT_RENDER_GNUPLOT_H

#include <stdbool.h>

/* The script writes its files into `folder`. False has set fail_message(). */
bool gnuplot_run(const char *script, const char *folder);

#endif

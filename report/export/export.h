/* The formats for programs. Functions that return false have set fail_message(). */
#ifndef REPORT_EXPORT_EXPORT_H
#define REPORT_EXPORT_EXPORT_H

#include "report/view.h"

bool export_csv(FILE *out, const struct view *view);
bool export_counters_csv(FILE *out, const struct view *view);
bool export_json(FILE *out, const struct view *view);
bool export_vdsotest(FILE *out, const struct view *view);

#endif

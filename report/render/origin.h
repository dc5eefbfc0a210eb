/* When, on which kernel and on which CPU a result was measured, as fields of CSV or JSON. */
#pragma once

#include "report/render/record.h"
#include "results/result.h"

/* These differ in how the fields are named: `date`, `base_date` or `new_date`. */
enum origin_of { ORIGIN_OF_RESULT, ORIGIN_OF_BASE, ORIGIN_OF_NEW, ORIGIN_NAMINGS };

/* `result` may be NULL. */
void origin_put(struct record *record, enum origin_of naming, const struct result *result);

/* The advice on clocks, for programs. */
#pragma once

#include "report/render/record.h"
#include "report/view.h"

/* Adds `advice` to a result's JSON object; it is null without the clocks suite. */
void clock_data_put(struct record *record, const struct view *view, const struct run *run);

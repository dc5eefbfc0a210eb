/* What the tables make of a row and of others beside it, as fields of CSV or JSON. */
#pragma once

#include "report/render/record.h"
#include "report/view.h"
#include "results/analysis/ranking.h"

/* `ranking` is the run's. For a header, `row` is NULL. */
void derived_put(struct record *record, const struct view *view, const struct run *run,
                 const struct ranking *ranking, const struct row *row);

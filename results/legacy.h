/* Supplies what release 1.0 and other tools do not record. The only place that knows old names. */
#pragma once

#include "results/row.h"

/* Fills in a row's traits, reason code and method revision. What it has stays. */
void legacy_complete(struct row *row);

/* One result in sentences. They quote only real times, and state only clear differences. */
#pragma once

#include "report/pages/draft.h"

void findings_add_of_run(struct draft *draft, const struct run *run);
/* What changed under the run, and so puts the other findings in doubt. */
void findings_add_changes(struct draft *draft, const struct run *run);
void findings_add_failures(struct draft *draft, const struct run *run);

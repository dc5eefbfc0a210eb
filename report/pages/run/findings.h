/* One result in sentences. They quote only real times, and state only clear differences. */
#pragma once

#include "report/pages/draft.h"

void findings_add_of_run(struct draft *draft, const struct run *run);
/* What puts the other findings in doubt: a tracer, no pinning, a change under the run. */
void findings_add_circumstances(struct draft *draft, const struct run *run);
void findings_add_failures(struct draft *draft, const struct run *run);

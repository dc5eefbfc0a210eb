/* Supplies what release 1.0 and other tools do not record. The only place that knows old names. */
#pragma once

#include "results/result.h"

/* Fills in a row's traits, reason code and method revision. What it has stays. */
void legacy_complete(struct row *row);
/* Release 1.0 estimated added ns, cycles and percent apart. `keys` are those of the rows. */
void legacy_reconcile_added(struct result *result, const struct keys *keys);

/* The case that a line of vdsotest's times: its "getcpu: libc" is sched_getcpu(). */
const char *legacy_case_of_vdsotest(const char *name, const char *path);
/* Gives the rows that came from vdsotest those names, which release 1.0 did not. */
void legacy_rename_imported(struct result *result);

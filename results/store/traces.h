/* Reads what `boot` and the playbook leave in a folder, other than a result's own files. */
#pragma once

#include "results/result.h"
#include "results/store/find.h"

/* False has set fail_message(): such a file cannot be read, or is damaged. */
bool traces_read(const struct found_folder *folder, struct traces *traces);
/* Whether the folder holds no more than the checks that come before a run, if those. */
bool traces_are_all(const struct found_folder *folder);
/* Adds `more` to `traces`, which keep their own failures. */
void traces_merge(struct traces *traces, const struct traces *more);
/* Whether `doctor` reported the fault with this id. */
bool traces_have_fault(const struct traces *traces, const char *id);

/* Whether NEW shows the upgrade that it stands for: a new boot, and the kernel of its peers. */
#pragma once

#include "results/analysis/pair.h"

/* Adds its objections to concluded pairs. */
void upgrade_audit(struct pair *pairs, size_t count, bool expect_reboot);

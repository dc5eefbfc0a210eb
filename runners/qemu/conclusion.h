/* What an experiment prints when it stops: compare's findings, how it went, and the verdict. */
#pragma once

#include "results/analysis/comparison.h"
#include "runners/qemu/guest.h"
#include "runners/qemu/ledger.h"

/* `status` is the one that the command will exit with. False has set fail_message(). */
bool conclusion_print(const struct comparison *comparison, const struct ledger *ledger,
                      const struct guest guests[SIDES], enum exit_status status);

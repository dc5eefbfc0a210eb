/*
 * An experiment's folder, which one command at a time may write:
 *
 *     experiment.txt   its id, and all that must stay the same when it is continued
 *     base/N, new/N    pair N
 *     aside/           boots that lost their partner, and logs that do not count against NEW
 *
 * Functions that return false have set fail_message().
 */
#pragma once

#include "results/analysis/side.h"
#include "util/strings.h"

/* `g_auto(auto_ledger) ledger = {.lock = -1}` unlocks itself. */
typedef struct ledger {
    const char *folder;
    const char *id;
    int lock;
    unsigned pairs; /* that were complete when it was opened */
} auto_ledger;

/* "base" and "new". */
extern const char *const ledger_sides[SIDES];

/*
 * Takes a new or empty folder, or one that was made to the same `design`, whose items are
 * "NAME\tVALUE". It sets aside every boot that has no partner.
 */
bool ledger_open(struct ledger *ledger, const char *folder, const struct strings *design);
void ledger_close(struct ledger *ledger);

const char *ledger_side(const struct ledger *ledger, int side);
const char *ledger_boot(const struct ledger *ledger, int side, unsigned number);
/* A free name for the log of a failed boot. One that `counts` lies where `compare` finds it. */
const char *ledger_log(const struct ledger *ledger, int side, unsigned number, bool counts);
/* Adds the paths of what has been set aside. */
bool ledger_list_aside(const struct ledger *ledger, struct strings *paths);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(auto_ledger, ledger_close)

/*
 * The folder of an experiment or a sweep, which one command at a time may write:
 *
 *     experiment.txt   its id, and all that must stay the same when it is continued
 *     SERIES/N         boot N of a series, such as base or no-pti
 *     aside/           boots and logs that do not count
 *
 * Functions that return false or NULL have set fail_message().
 */
#pragma once

#include "util/strings.h"

/* `g_auto(auto_ledger) ledger = {.lock = -1}` unlocks itself. */
typedef struct ledger {
    const char *folder;
    const char *id;
    int lock;
} auto_ledger;

/*
 * Takes a new or empty folder, or one that was made to the same `design`, whose items are
 * "NAME\tVALUE".
 */
bool ledger_open(struct ledger *ledger, const char *folder, const struct strings *design);
void ledger_close(struct ledger *ledger);

const char *ledger_series(const struct ledger *ledger, const char *series);
const char *ledger_boot(const struct ledger *ledger, const char *series, unsigned number);
/* Adds the names in a series, which need not have begun. */
bool ledger_list(const struct ledger *ledger, const char *series, struct strings *names);

/* A free path in aside/ for a series' entry. */
const char *ledger_path_aside(const struct ledger *ledger, const char *series, const char *name);
/* Moves the entry there, and gives a phrase that says so. */
const char *ledger_set_aside(const struct ledger *ledger, const char *series, const char *name);
/* Adds the paths of what has been set aside. */
bool ledger_list_aside(const struct ledger *ledger, struct strings *paths);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(auto_ledger, ledger_close)

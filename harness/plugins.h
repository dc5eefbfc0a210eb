/* The files of --plugin. Only workers load them. Functions that are false have set fail_message().
 */
#pragma once

#include "harness/session.h"

/* Reads and records each file, before any worker starts. */
bool plugins_open(struct session *session);
/*
 * Adds the plug-ins' cases to the listing, after the worker's own. A plug-in or a case that cannot
 * be used is listed under the file's name, with its fault.
 */
bool plugins_list(struct session *session, const struct worker *worker);
/* Ties each planned row to its plug-in, and fails those that stand for a fault. Always true. */
bool plugins_claim_rows(struct session *session);
/* Fails the rows of a file that has changed meanwhile, and shows what each plug-in printed. */
void plugins_close(struct session *session);

/* One step of `git bisect run`, which takes every status from 1 to 127 but 125 for "bad". */
#pragma once

#include "runners/qemu/pairing.h"

/*
 * Whether any word looks like --bisect, be it abbreviated, misplaced or in a command that cannot be
 * parsed. Trouble must then stop git, and not blame a commit.
 */
bool bisect_is_among(char *const *words);
/*
 * Runs the experiment in a folder of the candidate's own below the request's, or in a temporary one
 * if that is NULL. EXIT_TROUBLE is for what the next candidate would meet too.
 */
enum exit_status bisect_step(const struct pairing_request *request);

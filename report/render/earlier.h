/* What a folder holds of an earlier report, and what in it is the user's. */
#pragma once

#include "util/strings.h"

/*
 * Makes room in `folder` for the files named in `incoming`, which may then be renamed over what is
 * left. Changes nothing if a file of the user's is in the way. False has set fail_message().
 */
bool earlier_make_room(const char *folder, const struct strings *incoming);

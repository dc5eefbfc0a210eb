/* For a command that passes options on to `run`. */
#pragma once

#include "harness/request.h"

/* Parses and checks as `run` does, without asking a worker. NULL has set fail_message(). */
const struct run_request *run_parse(const struct strings *words, const char **folder);

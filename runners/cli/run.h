/* For a command that passes options on to `run`. */
#pragma once

#include "harness/request.h"

/* Parses and checks as `run` does, without asking a worker. Free `request` either way. */
bool run_parse(int argc, char **argv, struct run_request *request, const char **output);

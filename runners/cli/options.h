/* Parses a command line against a command's table. */
#pragma once

#include "runners/cli/command.h"

/* All after `--` is an operand. For --help it prints the help and ends the program. */
bool options_parse(const struct command *command, int argc, char **argv, struct strings *operands);

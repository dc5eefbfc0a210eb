/* Prints a command's table as its --help. */
#pragma once

#include "runners/cli/command.h"

/* --help, which every command takes. */
extern const struct option_spec help_option;

void help_print(FILE *out, const struct command *command);
/* The option's help, followed by its choices. */
char *help_of_option(const struct option_spec *spec);

/* The man pages, written from the same tables as --help. */
#pragma once

#include "runners/cli/command.h"

/* vdsobench-COMMAND(1), or vdsobench(1) when `command` is NULL. */
void pages_write(FILE *out, const struct command *command, const char *date);

/* Man pages and bash completion, written from the same tables as --help. */
#ifndef PACKAGING_MANUAL_MANUAL_H
#define PACKAGING_MANUAL_MANUAL_H

#include "runners/cli/command.h"

/* vdsobench(1) and vdsobench-COMMAND(1). */
void write_overview_page(FILE *out, const char *date);
void write_command_page(FILE *out, const struct command *command, const char *date);

/* The shell function that completion.bash reads. */
void write_completion_table(FILE *out);

#endif

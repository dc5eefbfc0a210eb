/* The table behind the bash completion; completion.bash describes its lines. */
#pragma once

#include <stdio.h>

/* Writes the shell function that completion.bash calls. */
void completion_write(FILE *out);

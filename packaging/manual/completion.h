/* The table behind the bash completion; completion.bash describes its lines. */
#ifndef PACKAGING_MANUAL_COMPLETION_H
#define PACKAGING_MANUAL_COMPLETION_H

#include <stdio.h>

/* Writes the shell function that completion.bash calls. */
void completion_write(FILE *out);

#endif

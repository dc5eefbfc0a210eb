/* Ctrl-C as a flag, for commands that have children to stop and files to remove first. */
#ifndef UTIL_INTERRUPT_H
#define UTIL_INTERRUPT_H

#include <stdbool.h>

/* From now on SIGINT, SIGTERM and SIGHUP set the flag and make blocking calls return EINTR. */
bool catch_interrupts(void);
bool interrupted(void);
/* Dies of the caught signal, if any, so that a shell loop around the command stops too. */
void pass_on_interrupt(void);

#endif

/* Ctrl-C as a flag, for commands that have children to stop and files to remove first. */
#pragma once

#include <stdbool.h>

/* From now on SIGINT, SIGTERM and SIGHUP set the flag and make blocking calls return EINTR. */
bool interrupt_catch(void);
bool interrupt_came(void);
/* Dies of the caught signal, if any, so that a shell loop around the command stops too. */
void interrupt_pass_on(void);

/* Catches, for one step, those of the signals that would end the program. Gives which they are. */
unsigned interrupt_defer(void);
/* Makes those fatal again, and dies of one that came. */
void interrupt_resume(unsigned deferred);

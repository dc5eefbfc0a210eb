/* The system calls that the driver, the workers and their libraries make. */
#pragma once

#include <stdbool.h>
#include <stddef.h>

enum { ANY_ERROR = -1 };

struct sandbox_call {
    const char *name;
    unsigned uses;         /* a set of enum sandbox_use */
    unsigned vital_to;     /* those of the uses that cannot do without it */
    long arguments[5];     /* with which it changes nothing and does not block */
    const char *successor; /* libc's choice on an architecture that lacks it */
    int tolerated;         /* an errno that does no harm, or ANY_ERROR */
};

extern const struct sandbox_call sandbox_calls[];
extern const size_t sandbox_call_count;

/* As this architecture names it; NULL if it has no such call. */
const char *sandbox_call_name(const struct sandbox_call *call);
/* Makes the call in this process, and returns the errno with which a filter denied it, or 0. */
int sandbox_call_try(const struct sandbox_call *call);

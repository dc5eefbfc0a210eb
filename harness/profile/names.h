/* The names that profiles give to architectures and errors. */
#pragma once

#include <stdint.h>

struct profile_arch {
    const char *constant; /* as in `architectures`; NULL ends the table */
    const char *word;     /* as in `arches` */
    uint32_t token;       /* libseccomp's, which but for x32 is also the kernel's */
};

extern const struct profile_arch profile_arches[];

/* NULL if there is none. */
const struct profile_arch *profile_arch_of(uint32_t token);
/* Of a name such as EPERM, or -1. */
int profile_errno_of(const char *name);

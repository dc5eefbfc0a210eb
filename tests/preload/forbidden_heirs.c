/* Forbids the counter to a program that has loaded, and so to all that it starts. */
#include <sys/prctl.h>

static __attribute__((constructor)) void forbid(void)
{
    prctl(PR_SET_TSC, (long)PR_TSC_SIGSEGV, 0L, 0L, 0L);
}

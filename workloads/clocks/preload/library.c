/* vdsobench-preload.so, which the preload check puts in front of libc. */
#include <time.h>

#include "workloads/clocks/preload/library.h"

const char vdsobench_preloaded = 1;

int clock_gettime(clockid_t clock, struct timespec *time)
{
    (void)clock;
    *time = (struct timespec){PRELOADED_SECONDS, PRELOADED_NS};
    return 0;
}

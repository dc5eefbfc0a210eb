/* A loop that does nothing, whose preparation takes page faults whenever it has passes to prepare.
 */
#include <stdlib.h>
#include <sys/mman.h>

#include "workloads/workload.h"

static void take_faults(const struct call *call, uint32_t count)
{
    (void)call;
    if (!count)
        return;
    volatile char *page = mmap(NULL, 1, PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (page == MAP_FAILED)
        abort();
    *page = 1;
    munmap((void *)page, 1);
}

TIMED_LOOP(empty_loop, 0)

static const struct workload workload = {
    .loops = {empty_loop}, .most_passes = 16, .before_batch = take_faults};

static const struct workload_case cases[] = {
    {"prepared", &workload, 0, {.suite = SUITE_CROSSINGS}},
    {0},
};

const struct family preparing_family = {WORKLOAD_VERSION, .cases = cases};

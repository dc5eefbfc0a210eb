/*
 * Calls that take a known part of the working set away from the work. "evict-N" flushes N of its
 * lines from all caches, for the benchmark. "unmap-N" takes away access to N of its pages, so that
 * the work must fault N times: a count, which a test can assert.
 */
#include <signal.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

#include "harness/worker/working_set.h"
#include "tests/tools/flush.h"

enum { MOST_LINES = 64, LINE_SIZE = 64 };

static _Alignas(WORKING_SET_STRIDE) char spare[MOST_LINES * WORKING_SET_STRIDE];

/* Without a working set the calls do the same to memory that nobody reads. */
static char *victim(void)
{
    working_set_prepare();
    return working_set_memory() ?: spare;
}

static struct obstacle find_victim(struct call *call)
{
    call->state = victim();
    return NO_OBSTACLE;
}

TIMED_LOOP(evict, flush_lines(call->state, WORKING_SET_STRIDE + LINE_SIZE, argument))

static volatile sig_atomic_t has_faulted;

static void give_back(int number, siginfo_t *fault, void *context)
{
    (void)number, (void)context;
    has_faulted = true;
    const uintptr_t page = (uintptr_t)getpagesize();
    if (mprotect((void *)((uintptr_t)fault->si_addr & -page), page, PROT_READ) != 0)
        abort();
}

static struct obstacle catch_faults(struct call *call)
{
    sigaction(SIGSEGV, &(struct sigaction){.sa_sigaction = give_back, .sa_flags = SA_SIGINFO},
              NULL);
    return find_victim(call);
}

TIMED_LOOP(unmap, mprotect(call->state, argument *WORKING_SET_STRIDE, PROT_NONE))

static bool work_has_not_run(const struct call *call, long result)
{
    (void)call, (void)result;
    return !has_faulted;
}

static const struct workload wrong = {
    .loops = {[PATH_LIBC] = unmap}, .set_up = catch_faults, .is_right = work_has_not_run};
static const struct workload evicting = {.loops = {[PATH_LIBC] = evict}, .set_up = find_victim};
static const struct workload unmapping = {.loops = {[PATH_LIBC] = unmap}, .set_up = catch_faults};

static const struct workload_case cases[] = {
    {"evict-4", &evicting, 4, {SUITE_CALLS, .flags = TRAIT_OWN_PROCESS}},
    {"evict-16", &evicting, 16, {SUITE_CALLS, .flags = TRAIT_OWN_PROCESS}},
    {"evict-64", &evicting, MOST_LINES, {SUITE_CALLS, .flags = TRAIT_OWN_PROCESS}},
    {"unmap-3", &unmapping, 3, {SUITE_CALLS, .flags = TRAIT_OWN_PROCESS}},
    {"unmap-40", &unmapping, 40, {SUITE_CALLS, .flags = TRAIT_OWN_PROCESS}},
    {"wrong-amid-work", &wrong, 1, {SUITE_CALLS, .flags = TRAIT_OWN_PROCESS}},
    {0},
};

const struct family evicting_family = {WORKLOAD_VERSION, .cases = cases};

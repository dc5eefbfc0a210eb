/* clock_gettime of the CPU-time clock of another thread or process. */
#include "workloads/check/invoke.h"
#include "workloads/clocks/calls.h"
#include "workloads/clocks/owner.h"
#include "workloads/clocks/readings.h"

CLOCK_LOOPS(gettime, clock_gettime, CLOCKS_SYS_GETTIME)

static int64_t read_ns(const struct call *call)
{
    call_reset(call);
    const long result = invoke_loop(call);
    if (!call_is_right(call, result) || result != 0)
        check_fail("returned %s, or an impossible value", invoke_text(result));
    return clocks_reading(call, result);
}

/* The clock stands while only the caller runs, and moves once its owner does. */
static void run_owner(const struct check_subject *subject)
{
    enum { BUSY_NS = 30000000, MOST_NAPS = 10000 };
    static const struct timespec nap = {.tv_nsec = 1000000};
    const struct call *call = &subject->call;
    const struct call own = clocks_kernel_clock(call, CLOCK_THREAD_CPUTIME_ID);
    const int64_t start = read_ns(call), own_start = read_ns(&own);
    while (read_ns(&own) - own_start < BUSY_NS)
        continue;
    const int64_t asleep = read_ns(call);
    if (asleep - start > BUSY_NS / 2)
        check_fail("advanced by %lld ns while its owner slept", (long long)(asleep - start));
    check_require_cpus(1);
    if (!owner_run(call, check_move_to_cpu(0)))
        check_skip("the clock's owner cannot be made to run");
    for (int naps = 0; read_ns(call) - asleep < BUSY_NS / 10; naps++) {
        if (naps == MOST_NAPS)
            check_fail("stood still while its owner ran");
        clock_nanosleep(CLOCK_MONOTONIC, 0, &nap, NULL);
    }
}

static const struct check check_owner = {"owner", PATHS_DEFAULT, .run = run_owner};

static const struct check_spec checks = {
    .checks = CHECK_LIST(&check_result, &clocks_check_order, &check_owner)};

#define OF_OWNER(start)                                                                            \
    {                                                                                              \
        .function = "clock_gettime", .syscall_number = CLOCKS_SYS_GETTIME,                         \
        .loops = {gettime_libc, gettime_vdso, gettime_syscall, gettime_inline}, .set_up = (start), \
        .tear_down = owner_stop, .run_owner = owner_run, .is_right = clocks_is_right,              \
        .resolution_ns = clocks_resolution_ns, .reading = clocks_reading, .checks = &checks        \
    }

const struct workload clocks_other_thread = OF_OWNER(owner_start_thread);
const struct workload clocks_other_process = OF_OWNER(owner_start_process);

/* Whether the arguments that the timed loops never pass are treated as the system call does. */
#include <string.h>
#include <sys/time.h>

#include "workloads/check/invoke.h"
#include "workloads/clocks/calls.h"

static void expect_for_id(const struct call *call, long id, void *output, long expected)
{
    enum { AUX_CLOCKS = 8 };
    const long result = invoke_or_fault(call, (const long[CHECK_ARGUMENTS]){id, (long)output});
    const bool is_aux = id >= CLOCKS_FIRST_AUX && id < CLOCKS_FIRST_AUX + AUX_CLOCKS;
    /* Linux's lib/vdso/gettimeofday.c differs from the system call here: no fault of this host. */
    if (is_aux && call->of->traits.flags & TRAIT_RESOLUTION && result == 0 && expected == -EINVAL)
        check_remark("gives a resolution for AUX clocks that this kernel is built without");
    else if (result != expected)
        check_fail("clock id %ld%s gave %s, not %s", id, output ? "" : " with NULL",
                   invoke_text(result), invoke_text(expected));
}

/* The sweep starts at the CPU-time ids and passes 32 and 64, where a shifted mask would wrap. */
static void run_clock_ids(const struct check_subject *subject)
{
    enum { FIRST_SWEPT = -8, LAST_SWEPT = 130 };
    static const long never_valid[] = {-1, INT_MIN, INT_MAX};
    const struct call *call = &subject->call;
    const struct call by_kernel = invoke_bind(call->of, PATH_SYSCALL);
    for (size_t i = 0; i < LENGTH_OF(never_valid); i++) {
        expect_for_id(call, never_valid[i], call->output, -EINVAL);
        expect_for_id(call, never_valid[i], NULL, -EINVAL);
    }
    for (long id = FIRST_SWEPT; id <= LAST_SWEPT; id++)
        expect_for_id(call, id, call->output, invoke(&by_kernel, id, (long)by_kernel.output, 0));
}

const struct check clocks_check_ids = {"clock-ids", PATHS_DEFAULT, CHECK_ONCE,
                                       .run = run_clock_ids};

static struct timezone read_timezone(const struct call *call)
{
    struct timezone zone;
    memset(&zone, 0xff, sizeof zone);
    const long result = invoke(call, (long)call->output, (long)&zone, 0);
    if (result != 0)
        check_fail("%s returned %s", path_names[call->path], invoke_text(result));
    return zone;
}

/* libcs may ignore or zero the obsolete time zone, so only the vDSO is held to it. */
static void run_timezone(const struct check_subject *subject)
{
    const struct call by_kernel = invoke_bind(subject->call.of, PATH_SYSCALL);
    const struct timezone expected = read_timezone(&by_kernel);
    const struct timezone zone = read_timezone(&subject->call);
    if (zone.tz_minuteswest != expected.tz_minuteswest || zone.tz_dsttime != expected.tz_dsttime)
        check_fail("gave the time zone {%d, %d} where the kernel gave {%d, %d}",
                   zone.tz_minuteswest, zone.tz_dsttime, expected.tz_minuteswest,
                   expected.tz_dsttime);
}

const struct check clocks_check_timezone = {"timezone", PATHS_VDSO, .run = run_timezone};

static void run_stored_time(const struct check_subject *subject)
{
    const struct call *call = &subject->call;
    call_reset(call);
    const long result = invoke(call, (long)call->output, 0, 0);
    const long long stored =
        call->path == PATH_LIBC ? *(const time_t *)call->output : *(const long *)call->output;
    if (result < 0 || stored != result)
        check_fail("returned %s but stored %lld", invoke_text(result), stored);
}

const struct check clocks_check_stored = {"stored", PATHS_DEFAULT, .run = run_stored_time};

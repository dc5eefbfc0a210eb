/* Whether the clocks tell the kernel's time, and never run backwards. */
#include <string.h>
#include <sys/time.h>
#include <time.h>

#include "workloads/check/affinity.h"
#include "workloads/clocks/reference.h"

enum { READINGS_PER_PASS = 64 };

static void run_order(const struct check_subject *subject)
{
    const struct call *call = &subject->call;
    struct clock_reference reference = reference_for(call);
    do {
        for (int i = 0; i < READINGS_PER_PASS; i++) {
            const int64_t before = clocks_read_ns(&reference.lower), value = clocks_read_ns(call);
            const int64_t after = clocks_read_ns(&reference.upper);
            if (!reference_brackets(&reference, before, value, after) &&
                !reference_was_stepped(&reference))
                check_fail("read %" TIME_FORMAT " between the kernel's %" TIME_FORMAT
                           " and %" TIME_FORMAT,
                           TIME_PARTS(value), TIME_PARTS(before), TIME_PARTS(after));
        }
    } while (check_time_remains());
}

const struct check clocks_check_order = {"order", PATHS_DEFAULT | PATHS_VSYSCALL, CHECK_TIMED,
                                         .run = run_order};

/* Reads the clock on `cpu`, after it showed *latest on `latest_cpu`. */
static void read_onwards(const struct call *call, struct clock_reference *reference,
                         int64_t *latest, unsigned latest_cpu, unsigned cpu)
{
    const int64_t value = clocks_read_ns(call);
    if (value >= *latest)
        *latest = value;
    else if (reference_was_stepped(reference))
        *latest = 0;
    else
        check_fail("went back from %" TIME_FORMAT " on CPU %u to %" TIME_FORMAT " on CPU %u",
                   TIME_PARTS(*latest), latest_cpu, TIME_PARTS(value), cpu);
}

/* Back to back, so that a slip shorter than a system call shows too. */
static void run_forwards(const struct check_subject *subject)
{
    struct clock_reference reference = reference_for(&subject->call);
    affinity_require(1);
    unsigned pass = 0;
    do {
        const unsigned cpu = affinity_move(pass++);
        int64_t latest = 0;
        for (int i = 0; i < READINGS_PER_PASS * READINGS_PER_PASS / 4; i++)
            read_onwards(&subject->call, &reference, &latest, cpu, cpu);
    } while (check_time_remains());
}

const struct check clocks_check_forwards = {"forwards", PATHS_LIBC | PATHS_VDSO, CHECK_TIMED,
                                            .run = run_forwards};

/* Every CPU is left and entered at least once, however short the time. */
static void run_migration(const struct check_subject *subject)
{
    struct clock_reference reference = reference_for(&subject->call);
    const unsigned cpu_count = affinity_require(2);
    unsigned cpu = affinity_move(0);
    int64_t latest = 0;
    for (unsigned move = 1; move <= cpu_count || check_time_remains(); move++) {
        const unsigned origin = cpu;
        read_onwards(&subject->call, &reference, &latest, origin, origin);
        cpu = affinity_move(move);
        read_onwards(&subject->call, &reference, &latest, origin, cpu);
    }
}

const struct check clocks_check_migration = {"migration", PATHS_DEFAULT, CHECK_TIMED,
                                             .run = run_migration};

static void run_resolution(const struct check_subject *subject)
{
    const struct call by_kernel = invoke_bind(subject->call.of, PATH_SYSCALL);
    const int64_t expected = clocks_read_ns(&by_kernel);
    if (expected == 0)
        check_fail("the kernel gives a resolution of 0");
    for (int i = 0; i < READINGS_PER_PASS; i++) {
        const int64_t value = clocks_read_ns(&subject->call);
        if (value != expected)
            check_fail("gave %lld ns where the kernel gave %lld ns", (long long)value,
                       (long long)expected);
    }
}

const struct check clocks_check_resolution = {"resolution", PATHS_DEFAULT, .run = run_resolution};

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

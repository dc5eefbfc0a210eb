/* Whether the clocks tell the kernel's time, and never run backwards. */
#include <string.h>
#include <sys/time.h>
#include <time.h>

#include "workloads/verify/checks.h"
#include "workloads/verify/reference.h"

enum { READINGS_PER_PASS = 64 };

void check_order(const struct subject *subject)
{
    const struct call *call = &subject->call;
    struct reference reference = reference_for(call);
    do {
        for (int i = 0; i < READINGS_PER_PASS; i++) {
            const int64_t before = read_ns(&reference.lower), value = read_ns(call);
            const int64_t after = read_ns(&reference.upper);
            if (!lies_between(&reference, before, value, after) && !was_stepped(&reference))
                failed("read %" TIME_FORMAT " between the kernel's %" TIME_FORMAT
                       " and %" TIME_FORMAT,
                       TIME_PARTS(value), TIME_PARTS(before), TIME_PARTS(after));
        }
    } while (time_remains());
}

/* Reads the clock on `cpu`, after it showed *latest on `latest_cpu`. */
static void read_onwards(const struct call *call, struct reference *reference, int64_t *latest,
                         unsigned latest_cpu, unsigned cpu)
{
    const int64_t value = read_ns(call);
    if (value >= *latest)
        *latest = value;
    else if (was_stepped(reference))
        *latest = 0;
    else
        failed("went back from %" TIME_FORMAT " on CPU %u to %" TIME_FORMAT " on CPU %u",
               TIME_PARTS(*latest), latest_cpu, TIME_PARTS(value), cpu);
}

/* Back to back, so that a slip shorter than a system call shows too. */
void check_forwards(const struct subject *subject)
{
    struct reference reference = reference_for(&subject->call);
    require_cpus(1);
    unsigned pass = 0;
    do {
        const unsigned cpu = move_to_cpu(pass++);
        int64_t latest = 0;
        for (int i = 0; i < READINGS_PER_PASS * READINGS_PER_PASS / 4; i++)
            read_onwards(&subject->call, &reference, &latest, cpu, cpu);
    } while (time_remains());
}

/* Every CPU is left and entered at least once, however short the time. */
void check_migration(const struct subject *subject)
{
    struct reference reference = reference_for(&subject->call);
    const unsigned cpu_count = require_cpus(2);
    unsigned cpu = move_to_cpu(0);
    int64_t latest = 0;
    for (unsigned move = 1; move <= cpu_count || time_remains(); move++) {
        const unsigned origin = cpu;
        read_onwards(&subject->call, &reference, &latest, origin, origin);
        cpu = move_to_cpu(move);
        read_onwards(&subject->call, &reference, &latest, origin, cpu);
    }
}

void check_resolution(const struct subject *subject)
{
    const struct call by_kernel = bound_call(subject->call.of, PATH_SYSCALL);
    const int64_t expected = read_ns(&by_kernel);
    if (expected == 0)
        failed("the kernel gives a resolution of 0");
    for (int i = 0; i < READINGS_PER_PASS; i++) {
        const int64_t value = read_ns(&subject->call);
        if (value != expected)
            failed("gave %lld ns where the kernel gave %lld ns", (long long)value,
                   (long long)expected);
    }
}

static struct timezone read_timezone(const struct call *call)
{
    struct timezone zone;
    memset(&zone, 0xff, sizeof zone);
    const long result = invoke(call, (long)call->output, (long)&zone, 0);
    if (result != 0)
        failed("%s returned %s", path_names[call->path], result_text(result));
    return zone;
}

/* libcs may ignore or zero the obsolete time zone, so only the vDSO is held to it. */
void check_timezone(const struct subject *subject)
{
    const struct call by_kernel = bound_call(subject->call.of, PATH_SYSCALL);
    const struct timezone expected = read_timezone(&by_kernel);
    const struct timezone zone = read_timezone(&subject->call);
    if (zone.tz_minuteswest != expected.tz_minuteswest || zone.tz_dsttime != expected.tz_dsttime)
        failed("gave the time zone {%d, %d} where the kernel gave {%d, %d}", zone.tz_minuteswest,
               zone.tz_dsttime, expected.tz_minuteswest, expected.tz_dsttime);
}

void check_stored_time(const struct subject *subject)
{
    const struct call *call = &subject->call;
    call_reset(call);
    const long result = invoke(call, (long)call->output, 0, 0);
    const long long stored =
        call->path == PATH_LIBC ? *(const time_t *)call->output : *(const long *)call->output;
    if (result < 0 || stored != result)
        failed("returned %s but stored %lld", result_text(result), stored);
}

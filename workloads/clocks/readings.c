/* Whether the clocks tell the kernel's time, and never run backwards. */
#include "workloads/clocks/readings.h"

#include "workloads/check/invoke.h"
#include "workloads/check/timens.h"
#include "workloads/clocks/calls.h"

enum { READINGS_PER_PASS = 64 };

/* printf("%" TIME_FORMAT, TIME_PARTS(ns)) */
#define TIME_FORMAT "lld.%09lld"
#define TIME_PARTS(ns) (long long)((ns) / CLOCKS_NS_PER_S), (long long)((ns) % CLOCKS_NS_PER_S)

/* The kernel's own reading of the clock that a call reads, against which the call is judged. */
struct clock_reference {
    struct call lower, upper; /* system calls that bound a reading from below and from above */
    int64_t unit_ns;          /* the call truncates to this */
    int64_t slack_ns;

    bool can_step;
    struct call wall, steady;
    int64_t least_offset_ns; /* of `wall` from `steady`, when last seen */
    unsigned steps;
};

/* A clock or its resolution, in ns. An error or a value that is not normalised fails the check. */
static int64_t read_ns(const struct call *call)
{
    call_reset(call);
    const long result = invoke_loop(call);
    if (call->of->workload == &clocks_time ? result < 0 : result != 0)
        check_fail("%s returned %s", path_names[call->path], invoke_text(result));
    const struct split_time time = clocks_decode(call, result);
    if (!clocks_is_right(call, result) || time.seconds >= INT64_MAX / CLOCKS_NS_PER_S)
        check_fail("%s gave {%lld, %lld}, which is not normalised", path_names[call->path],
                   (long long)time.seconds, (long long)time.fraction);
    return clocks_reading(call, result);
}

struct call clocks_kernel_clock(const struct call *like, long clock)
{
    struct call call = invoke_bind(clocks_gettime_like(like), PATH_SYSCALL);
    call.argument = clock;
    const long result = invoke_loop(&call);
    if (result != 0)
        check_skip("the system call, which is the reference, returned %s", invoke_text(result));
    return call;
}

struct range {
    int64_t least, most;
};

/* Only a step moves a wall clock against MONOTONIC. The best of a few tries escapes preemption. */
static struct range wall_offset(const struct clock_reference *reference)
{
    enum { TRIES = 5 };
    struct range best = {0};
    for (int i = 0; i < TRIES; i++) {
        const int64_t before = read_ns(&reference->steady), wall = read_ns(&reference->wall);
        const int64_t after = read_ns(&reference->steady);
        if (i == 0 || after - before < best.most - best.least)
            best = (struct range){wall - after, wall - before};
    }
    return best;
}

static struct clock_reference reference_for(const struct call *call)
{
    const long clock = call->argument;
    const bool is_aux = clock >= CLOCKS_FIRST_AUX;
    /* time() may show the last tick or the precise time, depending on the libc. */
    struct clock_reference reference = {
        .lower = clocks_kernel_clock(
            call, call->of->workload == &clocks_time ? CLOCK_REALTIME_COARSE : clock),
        .upper = clocks_kernel_clock(call, clock),
        .unit_ns = CLOCKS_NS_PER_S / clocks_decode(call, 0).per_second,
        /* The vDSO rounds an AUX clock's offset apart from its base. */
        .slack_ns = is_aux,
        .can_step = call->of->traits.flags & TRAIT_SETTABLE,
    };
    if (reference.can_step) {
        reference.wall =
            clocks_kernel_clock(call, is_aux || clock == CLOCK_TAI ? clock : CLOCK_REALTIME);
        reference.steady = clocks_kernel_clock(call, CLOCK_MONOTONIC);
        reference.least_offset_ns = wall_offset(&reference).least;
    }
    return reference;
}

/* Whether a reading lies between those of `lower` and `upper`. */
static bool reference_brackets(const struct clock_reference *reference, int64_t before,
                               int64_t value, int64_t after)
{
    return before - before % reference->unit_ns - reference->slack_ns <= value && value <= after;
}

/* Whether somebody set the clock back since this was last asked, which excuses one disorder. */
static bool reference_was_stepped(struct clock_reference *reference)
{
    if (!reference->can_step)
        return false;
    const struct range offset = wall_offset(reference);
    if (offset.most >= reference->least_offset_ns)
        return false;
    reference->least_offset_ns = offset.least;
    check_remark("steps of the wall clock, which are no fault: %u", ++reference->steps);
    return true;
}

static void run_order(const struct check_subject *subject)
{
    const struct call *call = &subject->call;
    struct clock_reference reference = reference_for(call);
    do {
        for (int i = 0; i < READINGS_PER_PASS; i++) {
            const int64_t before = read_ns(&reference.lower), value = read_ns(call);
            const int64_t after = read_ns(&reference.upper);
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
    const int64_t value = read_ns(call);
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
    check_require_cpus(1);
    unsigned pass = 0;
    do {
        const unsigned cpu = check_move_to_cpu(pass++);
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
    const unsigned cpu_count = check_require_cpus(2);
    unsigned cpu = check_move_to_cpu(0);
    int64_t latest = 0;
    for (unsigned move = 1; move <= cpu_count || check_time_remains(); move++) {
        const unsigned origin = cpu;
        read_onwards(&subject->call, &reference, &latest, origin, origin);
        cpu = check_move_to_cpu(move);
        read_onwards(&subject->call, &reference, &latest, origin, cpu);
    }
}

const struct check clocks_check_migration = {"migration", PATHS_DEFAULT, CHECK_TIMED,
                                             .run = run_migration};

struct inside_reading {
    const struct call *call;
    int64_t value;
};

static int read_inside(const void *argument)
{
    struct inside_reading *inside = (struct inside_reading *)argument;
    inside->value = read_ns(inside->call);
    return 0;
}

/* Whether a fresh time namespace shifts the clocks that it should, and only those. */
static void run_timens_shift(const struct check_subject *subject)
{
    if (subject->call.of->traits.flags & TRAIT_ASKS_SCHEDULER)
        check_skip("a CPU-time clock starts afresh in the namespace's first process");
    struct clock_reference reference = reference_for(&subject->call);
    const int64_t shift = timens_shift_ns(subject->call.argument);
    struct inside_reading *inside = check_shared_memory(sizeof *inside);
    inside->call = &subject->call;
    timens_enter_for_children();
    for (;;) {
        const int64_t before = read_ns(&reference.lower) + shift;
        check_in_child(read_inside, inside);
        const int64_t after = read_ns(&reference.upper) + shift;
        if (reference_brackets(&reference, before, inside->value, after))
            return;
        if (!reference_was_stepped(&reference))
            check_fail("read %" TIME_FORMAT ", but a shift of %" TIME_FORMAT
                       " s gives %" TIME_FORMAT " to %" TIME_FORMAT,
                       TIME_PARTS(inside->value), TIME_PARTS(shift), TIME_PARTS(before),
                       TIME_PARTS(after));
    }
}

const struct check clocks_check_timens_shift = {"timens-shift", PATHS_DEFAULT,
                                                .run = run_timens_shift};

static void run_resolution(const struct check_subject *subject)
{
    const struct call by_kernel = invoke_bind(subject->call.of, PATH_SYSCALL);
    const int64_t expected = read_ns(&by_kernel);
    if (expected == 0)
        check_fail("the kernel gives a resolution of 0");
    for (int i = 0; i < READINGS_PER_PASS; i++) {
        const int64_t value = read_ns(&subject->call);
        if (value != expected)
            check_fail("gave %lld ns where the kernel gave %lld ns", (long long)value,
                       (long long)expected);
    }
}

const struct check clocks_check_resolution = {"resolution", PATHS_DEFAULT, .run = run_resolution};

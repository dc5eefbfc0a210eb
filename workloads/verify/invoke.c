#include "workloads/verify/invoke.h"

#include <inttypes.h>
#include <sched.h>
#include <stdio.h>
#include <string.h>
#include <sys/random.h>
#include <sys/time.h>
#include <time.h>

#include "workloads/clocks.h"

enum { HIGHEST_ERRNO = 4095, MOST_CPUS = 8192 };

/* Without a libc function, the call goes through the family's own loop. */
static const struct callee {
    const struct family *family;
    enum function function;
    void *libc;
} callees[] = {
    {&clock_gettime_family, GETTIME, (void *)clock_gettime},
    {&clock_gettime64_family, GETTIME, NULL},
    {&clock_getres_family, GETRES, (void *)clock_getres},
    {&clock_getres64_family, GETRES, NULL},
    {&gettimeofday_family, GETTIMEOFDAY, (void *)gettimeofday},
    {&time_family, TIME, (void *)time},
#if defined(__GLIBC__) && __GLIBC_MINOR__ >= 29
    {&getcpu_family, GETCPU, (void *)getcpu},
#else
    {&getcpu_family, GETCPU, NULL},
#endif
    {&sched_getcpu_family, SCHED_GETCPU, NULL},
    {&getrandom_family, GETRANDOM, (void *)getrandom},
    {&arc4random_family, ARC4RANDOM, NULL},
    {NULL, 0, NULL},
};

static const struct callee *callee_of(const struct bench_case *of)
{
    const struct callee *callee = callees;
    while (callee->family && callee->family != of->family)
        callee++;
    return callee;
}

enum function function_of(const struct bench_case *of)
{
    return callee_of(of)->function;
}

static bool has_vsyscall_page(void)
{
    FILE *maps = fopen("/proc/self/maps", "re");
    char line[256];
    bool found = false;
    while (maps && !found && fgets(line, sizeof line, maps))
        found = strstr(line, " [vsyscall]\n") != NULL;
    if (maps)
        fclose(maps);
    return found;
}

struct call bound_call(const struct bench_case *of, enum path path)
{
    struct call call;
    const char *obstacle = call_bind(&call, of, path, shared_memory(CALL_OUTPUT_SIZE));
    if (obstacle)
        skipped("%s", obstacle);
    if (path == PATH_VSYSCALL && !has_vsyscall_page())
        skipped("the kernel maps no vsyscall page");
    return call;
}

static long call_by_path(const struct call *call, long first, long second, long third)
{
    /* Every Linux ABI passes integers and pointers alike, and ignores surplus arguments. */
    long (*const function)(long, long, long, void *, size_t) =
        call->path == PATH_LIBC ? callee_of(call->of)->libc : call->entry;
    if (call->path == PATH_SYSCALL)
        return syscall(call->of->family->syscall_number, first, second, third);
    if (function)
        return function(first, second, third, call->state, call->state_size);
    struct call with_arguments = *call;
    with_arguments.argument = first;
    with_arguments.output = (void *)second;
    return call->loop(&with_arguments, 1);
}

long invoke(const struct call *call, long first, long second, long third)
{
    const bool returns_int = !(function_of(call->of) & (TIME | GETRANDOM));
    long result = call_by_path(call, first, second, third);
    if (returns_int)
        result = (int)result;
    show_sign_of_life();
    if (call->path == PATH_LIBC || call->path == PATH_SYSCALL)
        return result == -1 ? -errno : result;
#ifdef __powerpc__
    /* Its vDSO returns a positive errno, with a flag that C cannot see. */
    if (returns_int || (function_of(call->of) == GETRANDOM && result != second))
        return -result;
#endif
    return result;
}

long invoke_plainly(const struct call *call)
{
    const long output = (long)call->output;
    switch (function_of(call->of)) {
    case GETTIMEOFDAY:
        return invoke(call, output, 0, 0);
    case GETCPU:
        return invoke(call, output, output + (long)sizeof(unsigned), 0);
    case GETRANDOM:
        return invoke(call, output, call->argument, 0);
    default:
        return invoke(call, call->argument, output, 0);
    }
}

const char *result_text(long result)
{
    static char texts[2][64];
    static unsigned turn;
    char *text = texts[turn++ % LENGTH_OF(texts)];
    if (result < 0 && result >= -HIGHEST_ERRNO)
        snprintf(text, sizeof *texts, "\"%s\"", strerror((int)-result));
    else
        snprintf(text, sizeof *texts, "%ld", result);
    return text;
}

struct split_time {
    int64_t seconds, fraction;
};

/* The kernel writes two longs or two 64-bit words; a 32-bit libc pads its nanoseconds instead. */
static struct split_time decode(const struct call *call)
{
    const bool wide = call->of->flags & CASE_32_BIT, by_libc = call->path == PATH_LIBC;
    const struct timeval *timeval = call->output;
    const struct timespec *timespec = call->output;
    const int64_t *words = call->output;
    const long *longs = call->output;
    if (wide)
        return (struct split_time){words[0], by_libc ? (int32_t)words[1] : words[1]};
    if (!by_libc)
        return (struct split_time){longs[0], longs[1]};
    if (function_of(call->of) == GETTIMEOFDAY)
        return (struct split_time){timeval->tv_sec, timeval->tv_usec};
    return (struct split_time){timespec->tv_sec, timespec->tv_nsec};
}

int64_t read_ns(const struct call *call)
{
    const enum function function = function_of(call->of);
    const int64_t per_second = function == GETTIMEOFDAY ? 1000000 : NS_PER_SECOND;
    call_reset(call);
    const long result = invoke_plainly(call);
    if (function == TIME ? result < 0 : result != 0)
        failed("%s returned %s", path_names[call->path], result_text(result));
    const struct split_time time = function == TIME ? (struct split_time){result, 0} : decode(call);
    if (!is_normalised(time.seconds, time.fraction, per_second) ||
        time.seconds >= INT64_MAX / NS_PER_SECOND)
        failed("%s gave {%" PRId64 ", %" PRId64 "}, which is not normalised",
               path_names[call->path], time.seconds, time.fraction);
    return time.seconds * NS_PER_SECOND + time.fraction * (NS_PER_SECOND / per_second);
}

static unsigned allowed_cpus[MOST_CPUS], allowed_count;

unsigned require_cpus(unsigned wanted)
{
    cpu_set_t set[MOST_CPUS / CPU_SETSIZE];
    if (sched_getaffinity(0, sizeof set, set) != 0)
        skipped("cannot list the allowed CPUs: %s", strerror(errno));
    allowed_count = 0;
    for (unsigned cpu = 0; cpu < MOST_CPUS; cpu++)
        if (CPU_ISSET_S(cpu, sizeof set, set))
            allowed_cpus[allowed_count++] = cpu;
    if (allowed_count < wanted)
        skipped("only one CPU is allowed");
    return allowed_count;
}

unsigned move_to_cpu(unsigned turn)
{
    const unsigned cpu = allowed_cpus[turn % allowed_count];
    cpu_set_t set[MOST_CPUS / CPU_SETSIZE] = {0};
    CPU_SET_S(cpu, sizeof set, set);
    if (sched_setaffinity(0, sizeof set, set) != 0)
        skipped("cannot move to CPU %u: %s", cpu, strerror(errno));
    return cpu;
}

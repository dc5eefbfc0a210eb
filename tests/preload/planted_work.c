/*
 * Adds real work to calls made through libc or syscall(). PLANTED_WORK is a list such as
 * "getppid/libc=20,0,0,0 clock-gettime-tai/syscall=0,0,9000,0". Each number is a chain of
 * multiplies, which that row runs
 *
 *   1. in every call,
 *   2. in every call too, but only in one process in ten,
 *   3. in every 5,000th call,
 *   4. in one call in 5,000, at random.
 *
 * A row runs the same code whatever its stalls are, so a list with zeros for them is a control.
 */
#include <dlfcn.h>
#include <err.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/auxv.h>
#include <sys/random.h>
#include <sys/syscall.h>
#include <time.h>
#include <unistd.h>

#include "util/random.h"
#include "workloads/arch/arch.h"

enum { UNLUCKY_ONE_IN = 10, STALL_ONE_IN = 5000, INVALID_NUMBER = 9999, CLOCKS = CLOCK_TAI + 1 };
enum route { BY_LIBC, BY_SYSCALL, ROUTES };
enum target {
    OTHER,
    GETPID,
    GETPPID,
    GETCPU,
    GETTIMEOFDAY,
    TIME,
    INVALID,
    ARC4RANDOM,
    RANDOM_4,
    RANDOM_16,
    RANDOM_256,
    RANDOM_4096,
    GETTIME,
    GETRES = GETTIME + CLOCKS,
    TARGETS = GETRES + CLOCKS
};

#define CLOCK_NAMES(id, name)                                                                      \
    [GETTIME + (id)] = "clock-gettime-" name, [GETRES + (id)] = "clock-getres-" name

static const char *const names[TARGETS] = {
    [GETPID] = "getpid",
    [GETPPID] = "getppid",
    [GETCPU] = "getcpu",
    [GETTIMEOFDAY] = "gettimeofday",
    [TIME] = "time",
    [INVALID] = "invalid-syscall",
    [ARC4RANDOM] = "arc4random",
    [RANDOM_4] = "getrandom-4",
    [RANDOM_16] = "getrandom-16",
    [RANDOM_256] = "getrandom-256",
    [RANDOM_4096] = "getrandom-4096",
    CLOCK_NAMES(CLOCK_REALTIME, "realtime"),
    CLOCK_NAMES(CLOCK_MONOTONIC, "monotonic"),
    CLOCK_NAMES(CLOCK_PROCESS_CPUTIME_ID, "process-cputime"),
    CLOCK_NAMES(CLOCK_THREAD_CPUTIME_ID, "thread-cputime"),
    CLOCK_NAMES(CLOCK_MONOTONIC_RAW, "monotonic-raw"),
    CLOCK_NAMES(CLOCK_REALTIME_COARSE, "realtime-coarse"),
    CLOCK_NAMES(CLOCK_MONOTONIC_COARSE, "monotonic-coarse"),
    CLOCK_NAMES(CLOCK_BOOTTIME, "boottime"),
    CLOCK_NAMES(CLOCK_REALTIME_ALARM, "realtime-alarm"),
    CLOCK_NAMES(CLOCK_BOOTTIME_ALARM, "boottime-alarm"),
    CLOCK_NAMES(CLOCK_TAI, "tai"),
};

static struct plant {
    unsigned long always, periodic, at_random;
    unsigned long calls;
    uint64_t dice;
    bool listed;
} plants[ROUTES][TARGETS];

static struct {
    pid_t (*getpid)(void);
    pid_t (*getppid)(void);
    uint32_t (*arc4random)(void);
    ssize_t (*getrandom)(void *, size_t, unsigned);
    int (*clock_gettime)(clockid_t, struct timespec *);
    int (*clock_getres)(clockid_t, struct timespec *);
    long (*syscall)(long, ...);
} real;

/* NULL for a row that this library cannot reach. */
static struct plant *plant_of(const char *name, const char *path)
{
    const bool by_libc = strcmp(path, "libc") == 0;
    for (int target = 0; target < TARGETS && (by_libc || strcmp(path, "syscall") == 0); target++)
        if (names[target] && strcmp(names[target], name) == 0)
            return &plants[by_libc ? BY_LIBC : BY_SYSCALL][target];
    return NULL;
}

static unsigned long next_number(const char **text, char separator)
{
    char *end = NULL;
    const unsigned long number = **text == separator ? strtoul(*text + 1, &end, 10) : 0;
    if (!end || end == *text + 1)
        errx(2, "PLANTED_WORK: expected '%c' and a number at \"%s\"", separator, *text);
    *text = end;
    return number;
}

static void read_plants(const char *list, uint64_t seed)
{
    char name[64], path[16];
    for (int length; sscanf(list, " %63[^/]/%15[^=]%n", name, path, &length) == 2;) {
        list += length;
        struct plant plant = {.listed = true, .dice = random_next(&seed)};
        plant.always = next_number(&list, '=');
        const unsigned long unlucky = next_number(&list, ',');
        plant.always += random_next(&seed) % UNLUCKY_ONE_IN == 0 ? unlucky : 0;
        plant.periodic = next_number(&list, ',');
        plant.at_random = next_number(&list, ',');
        struct plant *place = plant_of(name, path);
        if (place)
            *place = plant;
    }
}

static __attribute__((constructor)) void set_up(void)
{
    real.getpid = dlsym(RTLD_NEXT, "getpid");
    real.getppid = dlsym(RTLD_NEXT, "getppid");
    real.arc4random = dlsym(RTLD_NEXT, "arc4random");
    real.getrandom = dlsym(RTLD_NEXT, "getrandom");
    real.clock_gettime = dlsym(RTLD_NEXT, "clock_gettime");
    real.clock_getres = dlsym(RTLD_NEXT, "clock_getres");
    real.syscall = dlsym(RTLD_NEXT, "syscall");
    uint64_t seed;
    memcpy(&seed, (const void *)getauxval(AT_RANDOM), sizeof seed);
    read_plants(getenv("PLANTED_WORK") ?: "", seed);
}

static inline void fence(void)
{
#if defined(__x86_64__) || defined(__i386__)
    __asm__ volatile("lfence" : : : "memory");
#elif defined(__aarch64__)
    __asm__ volatile("dsb nsh; isb" : : : "memory");
#endif
}

/* Between fences, or a short chain would run in the shadow of the call and add nothing. */
static inline void multiply(unsigned long count)
{
    if (!count)
        return;
    unsigned long product = (unsigned long)plants;
    fence();
    for (; count; count--)
        ARCH_MULTIPLY(product, product);
    fence();
}

static inline void work(enum route route, enum target target)
{
    struct plant *plant = &plants[route][target];
    /* Another library's constructor can make a call before this one's has run. */
    if (!real.syscall)
        set_up();
    if (!plant->listed)
        return;
    multiply(plant->always);
    if (++plant->calls == STALL_ONE_IN) {
        plant->calls = 0;
        multiply(plant->periodic);
    }
    if (random_next(&plant->dice) < UINT64_MAX / STALL_ONE_IN)
        multiply(plant->at_random);
}

static inline enum target of_clock(enum target first, clockid_t clock)
{
    return clock >= 0 && clock < CLOCKS ? first + clock : OTHER;
}

static inline enum target of_length(size_t length)
{
    return length == 4      ? RANDOM_4
           : length == 16   ? RANDOM_16
           : length == 256  ? RANDOM_256
           : length == 4096 ? RANDOM_4096
                            : OTHER;
}

static inline enum target of_syscall(long number, long first, long second)
{
    switch (number) {
    case SYS_getpid:
        return GETPID;
    case SYS_getppid:
        return GETPPID;
    case SYS_getcpu:
        return GETCPU;
    case SYS_gettimeofday:
        return GETTIMEOFDAY;
#ifdef SYS_time
    case SYS_time:
        return TIME;
#endif
    case INVALID_NUMBER:
        return INVALID;
    case SYS_getrandom:
        return of_length((size_t)second);
    case SYS_clock_gettime:
        return of_clock(GETTIME, (clockid_t)first);
    case SYS_clock_getres:
        return of_clock(GETRES, (clockid_t)first);
    default:
        return OTHER;
    }
}

/* Like libc's own, it passes on six arguments, however many it was given. */
long syscall(long number, ...)
{
    va_list list;
    va_start(list, number);
    const long a = va_arg(list, long), b = va_arg(list, long), c = va_arg(list, long);
    const long d = va_arg(list, long), e = va_arg(list, long), f = va_arg(list, long);
    va_end(list);
    work(BY_SYSCALL, of_syscall(number, a, b));
    return real.syscall(number, a, b, c, d, e, f);
}

pid_t getpid(void)
{
    work(BY_LIBC, GETPID);
    return real.getpid();
}

pid_t getppid(void)
{
    work(BY_LIBC, GETPPID);
    return real.getppid();
}

#ifdef __GLIBC__
#if __GLIBC_PREREQ(2, 36)
uint32_t arc4random(void)
{
    work(BY_LIBC, ARC4RANDOM);
    return real.arc4random();
}
#endif
#endif

ssize_t getrandom(void *buffer, size_t length, unsigned flags)
{
    work(BY_LIBC, of_length(length));
    return real.getrandom(buffer, length, flags);
}

int clock_gettime(clockid_t clock, struct timespec *time)
{
    work(BY_LIBC, of_clock(GETTIME, clock));
    return real.clock_gettime(clock, time);
}

int clock_getres(clockid_t clock, struct timespec *step)
{
    work(BY_LIBC, of_clock(GETRES, clock));
    return real.clock_getres(clock, step);
}

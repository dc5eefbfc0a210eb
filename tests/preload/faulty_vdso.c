/*
 * Hands the process a copy of the vDSO whose symbols lead to the functions below, which pass each
 * call on and spoil it as $VDSO_FAULT says. With $FAULT_IN_LIBC, libc's clock_gettime is spoiled
 * too.
 */
#include <dlfcn.h>
#include <errno.h>
#include <link.h>
#include <sched.h>
#include <stdarg.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>
#include <sys/auxv.h>
#include <sys/syscall.h>
#include <sys/time.h>
#include <time.h>
#include <unistd.h>

#include "util/random.h"

enum { DAY = 86400, STEP_AFTER_READINGS = 40, DAWDLE_MULTIPLIES = 5000, NS_PER_S = 1000000000 };

static const char *fault = "";
static time_t started;
/* For "small-skew": $SKEW_NS and $SKEW_BASE_CPU, as in skewed_clock.c. */
static long skew_ns, skew_base_cpu;

static int (*real_gettime)(clockid_t, struct timespec *);
static int (*real_getres)(clockid_t, struct timespec *);
static int (*real_gettimeofday)(struct timeval *, struct timezone *);
static time_t (*real_time)(time_t *);
static int (*real_getcpu)(unsigned *, unsigned *, void *);
static ssize_t (*real_getrandom)(void *, size_t, unsigned, void *, size_t);

static bool planted(const char *name)
{
    return strcmp(fault, name) == 0;
}

static void *next_function(const char *name)
{
    return dlsym(RTLD_NEXT, name);
}

/* "step" sets the wall clock back on every path at once, as settimeofday would. */
static void step_back(clockid_t clock, struct timespec *time)
{
    static int readings;
    if (clock == CLOCK_REALTIME && ++readings > STEP_AFTER_READINGS)
        time->tv_sec -= DAY;
}

long syscall(long number, ...)
{
    static long (*real_syscall)(long, ...);
    long arguments[6];
    va_list list;
    va_start(list, number);
    for (int i = 0; i < 6; i++)
        arguments[i] = va_arg(list, long);
    va_end(list);
    if (!real_syscall)
        real_syscall = next_function("syscall");
    const long result = real_syscall(number, arguments[0], arguments[1], arguments[2], arguments[3],
                                     arguments[4], arguments[5]);
    if (number == SYS_clock_gettime && result == 0 && planted("step"))
        step_back((clockid_t)arguments[0], (struct timespec *)arguments[1]);
    if (number == SYS_clock_gettime && result == 0 && planted("faked-syscall"))
        ((struct timespec *)arguments[1])->tv_sec += DAY;
    return result;
}

static bool in_time_namespace(void)
{
    struct timespec now;
    return real_gettime(CLOCK_MONOTONIC_COARSE, &now) == 0 && now.tv_sec >= started + DAY;
}

static void spoil_time(clockid_t clock, struct timespec *time)
{
    static unsigned readings;
    if (planted("step") || planted("lone-step"))
        step_back(clock, time);
    if (planted("behind") || (planted("slip") && ++readings % 50 == 0))
        time->tv_sec--;
    for (unsigned long product = 3, i = planted("dawdles") ? DAWDLE_MULTIPLIES : 0; i; i--)
        __asm__ volatile("" : "=r"(product) : "0"(product * product));
    if (planted("ahead"))
        time->tv_sec++;
    if (planted("cpu-skew"))
        time->tv_sec += (time_t)sched_getcpu() * DAY;
    if (planted("no-carry"))
        *time = (struct timespec){time->tv_sec - 1, time->tv_nsec + 1000000000};
    if (planted("timens-offset") && in_time_namespace())
        time->tv_sec += clock == CLOCK_REALTIME ? DAY : -DAY;
}

/* Apart from the other faults, whose tests would take a good part of that microsecond. */
static int skewed_gettime(clockid_t clock, struct timespec *time)
{
    const long ahead_ns = sched_getcpu() == skew_base_cpu ? 0 : skew_ns;
    const int result = real_gettime(clock, time);
    if (result == 0) {
        const int64_t ns = (int64_t)time->tv_sec * NS_PER_S + time->tv_nsec + ahead_ns;
        *time = (struct timespec){ns / NS_PER_S, ns % NS_PER_S};
    }
    return result;
}

static int faulty_gettime(clockid_t clock, struct timespec *time)
{
    if (planted("crash"))
        abort();
    while (planted("hang"))
        pause();
    if (planted("through-libc"))
        return ((__typeof__(real_gettime))dlsym(RTLD_DEFAULT, "clock_gettime"))(clock, time);
    if (planted("accepts-null") && !time)
        return 0;
    if (planted("falls-back") || (planted("timens-fallback") && in_time_namespace()))
        return syscall(SYS_clock_gettime, clock, time) == 0 ? 0 : -errno;
    const int result = real_gettime(planted("wraps-ids") && clock > 0 ? clock % 32 : clock, time);
    if (result == 0)
        spoil_time(clock, time);
    return planted("hides-errors") ? 0 : result;
}

int clock_gettime(clockid_t clock, struct timespec *time)
{
    static int (*libc_gettime)(clockid_t, struct timespec *);
    if (!libc_gettime)
        libc_gettime = next_function("clock_gettime");
    if (!real_gettime || !getenv("FAULT_IN_LIBC"))
        return libc_gettime(clock, time);
    if (planted("unused") || planted("no-vdso") || planted("no-symbols"))
        return (int)syscall(SYS_clock_gettime, clock, time);
    const int result = faulty_gettime(clock, time);
    if (result < 0)
        errno = -result;
    return result < 0 ? -1 : 0;
}

static int faulty_getres(clockid_t clock, struct timespec *step)
{
    const int result = real_getres(clock, step);
    if (result == 0 && step && planted("resolution"))
        step->tv_nsec++;
    return result;
}

static int faulty_gettimeofday(struct timeval *time, struct timezone *zone)
{
    const int result = real_gettimeofday(time, zone);
    if (time && planted("behind"))
        time->tv_sec--;
    if (zone && planted("timezone"))
        zone->tz_minuteswest += 60;
    return result;
}

static time_t faulty_time(time_t *stored)
{
    return real_time(planted("unstored") ? NULL : stored) - (planted("behind") ? 2 : 0);
}

static int faulty_getcpu(unsigned *cpu, unsigned *node, void *cache)
{
    const int result = real_getcpu(cpu, node, cache);
    if (cpu && planted("wrong-cpu"))
        ++*cpu;
    if (node && planted("wrong-node"))
        ++*node;
    if (cache && planted("uses-cache"))
        *(char *)cache = 1;
    return result;
}

static ssize_t faulty_getrandom(void *buffer, size_t length, unsigned flags, void *state,
                                size_t size)
{
    static _Thread_local uint64_t seed;
    uint8_t *bytes = buffer;
    if (planted("short") && length == 13 && (uintptr_t)buffer % 16 == 7)
        return real_getrandom(buffer, length - 1, flags, state, size) + 1;
    const ssize_t result =
        real_getrandom(buffer, length, planted("ignores-flags") ? 0 : flags, state, size);
    if (result > 0 && planted("overrun"))
        bytes[length] = 1;
    if (result > 200 && planted("cipher"))
        bytes[200] ^= 1;
    for (ssize_t i = 0; i < result && planted("same-seed"); i++)
        bytes[i] = (uint8_t)random_next(&seed);
    return result == -EFAULT && planted("straddles") ? (ssize_t)length : result;
}

static const struct {
    const char *name;
    void *real, *faulty;
} detours[] = {
    {"clock_gettime", &real_gettime, faulty_gettime},
    {"clock_getres", &real_getres, faulty_getres},
    {"gettimeofday", &real_gettimeofday, faulty_gettimeofday},
    {"time", &real_time, faulty_time},
    {"getcpu", &real_getcpu, faulty_getcpu},
    {"getrandom", &real_getrandom, faulty_getrandom},
};

static _Alignas(16) char copy[1 << 16];

static void redirect(ElfW(Sym) * symbol, char *name, const char *original)
{
    const char *target = original + symbol->st_value;
    const char *prefix_end = strncmp(name, "__", 2) == 0 ? strchr(name + 2, '_') : NULL;
    for (size_t i = 0; prefix_end && i < sizeof detours / sizeof *detours; i++) {
        if (strcmp(prefix_end + 1, detours[i].name) != 0)
            continue;
        memcpy(detours[i].real, &target, sizeof target);
        target = detours[i].faulty;
        if (planted("small-skew") && detours[i].faulty == faulty_gettime)
            target = (const char *)skewed_gettime;
        if (planted("no-symbols"))
            name[0] = 'x';
    }
    symbol->st_value = (uintptr_t)target - (uintptr_t)copy;
}

static unsigned long real_auxval(unsigned long type)
{
    return ((__typeof__(&getauxval))next_function("getauxval"))(type);
}

__attribute__((constructor)) static void build_copy(void)
{
    const char *original = (const char *)real_auxval(AT_SYSINFO_EHDR);
    const ElfW(Ehdr) *header = (const void *)original;
    const char *wanted = getenv("VDSO_FAULT");
    if (!original || !wanted)
        return;
    fault = wanted;
    skew_ns = strtol(getenv("SKEW_NS") ?: "0", NULL, 10);
    skew_base_cpu = strtol(getenv("SKEW_BASE_CPU") ?: "0", NULL, 10);
    const ElfW(Shdr) *sections = (const void *)(original + header->e_shoff);
    const size_t size = header->e_shoff + header->e_shnum * sizeof *sections;
    if (size > sizeof copy)
        abort();
    memcpy(copy, original, size);
    for (const ElfW(Shdr) *table = sections; table < sections + header->e_shnum; table++) {
        ElfW(Sym) *symbols = (void *)(copy + table->sh_offset);
        for (size_t i = 0; table->sh_type == SHT_DYNSYM && i < table->sh_size / sizeof *symbols;
             i++)
            redirect(&symbols[i], copy + sections[table->sh_link].sh_offset + symbols[i].st_name,
                     original);
    }
    char *version = memmem(copy, size, "LINUX_", strlen("LINUX_"));
    if (version && planted("version"))
        version[strlen("LINUX_")] = '9';
    struct timespec now = {0};
    real_gettime(CLOCK_MONOTONIC_COARSE, &now);
    started = now.tv_sec;
}

unsigned long getauxval(unsigned long type)
{
    if (type != AT_SYSINFO_EHDR || !*copy)
        return real_auxval(type);
    return planted("no-vdso") ? 0 : (unsigned long)copy;
}

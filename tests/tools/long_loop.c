/*
 * long_loop CASE PATH SECONDS: a second opinion that shares no timing code with the harness. Times
 * plain loops of one call. For each loop at a steady clock it prints two times, in multiplies: of
 * the call, and of 255 no-ops beside the loop, which are slower when the core is shared.
 *
 * One call a process, since tiny calls sit on steps that differ by process and outlast a loop.
 */
#include <err.h>
#include <fcntl.h>
#include <glib.h>
#include <linux/futex.h>
#include <math.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <sys/times.h>
#include <time.h>
#include <unistd.h>

#include "workloads/arch/arch.h"
#include "workloads/vdso.h"

/* A loop is short enough to fit in a free spell, and most miss the timer's tick. */
enum { LOOP_NS = 300000, CHAIN_PASSES = 1000, NO_OP_PASSES = 500, MOST_LOOPS = 100000 };
static const double steady_clock = 0.005;
/* Squaring instead makes gcc copy registers within the chain, which adds 1% on Ice Lake. */
static const unsigned long wide_factor = (unsigned long)0x9e3779b97f4a7c15U;

static double timer_ns;
static void *vdso_entry, *random_state;
static size_t random_state_size;

static int64_t now_ns(void)
{
    struct timespec now;
    if (clock_gettime(CLOCK_MONOTONIC_RAW, &now) != 0)
        err(1, "clock_gettime");
    return (int64_t)now.tv_sec * 1000000000 + now.tv_nsec;
}

/* Defines a function that gives the ns of one pass. */
#define TIMED(name, ...)                                                                           \
    static __attribute__((noinline, aligned(64))) double name(long count)                          \
    {                                                                                              \
        __attribute__((unused)) _Alignas(64) struct timespec out;                                  \
        __attribute__((unused)) unsigned cpu, node;                                                \
        __attribute__((unused)) unsigned long product = wide_factor;                               \
        __attribute__((unused)) void *const entry = vdso_entry;                                    \
        const int64_t start = now_ns();                                                            \
        for (long left = count; left; left--)                                                      \
            __VA_ARGS__;                                                                           \
        return ((double)(now_ns() - start) - timer_ns) / (double)count;                            \
    }

typedef int (*clock_entry)(clockid_t, struct timespec *);
typedef int (*getcpu_entry)(unsigned *, unsigned *, void *);
typedef long (*time_entry)(long *);
typedef ssize_t (*random_entry)(void *, size_t, unsigned, void *, size_t);

/* Unrolled, or the loop's own instructions would delay the chain. */
#define FOUR_TIMES(...) __VA_ARGS__ __VA_ARGS__ __VA_ARGS__ __VA_ARGS__
TIMED(sixteen_multiplies, { FOUR_TIMES(FOUR_TIMES(ARCH_MULTIPLY(product, wide_factor);)) })
TIMED(no_ops, __asm__ volatile(".rept 255\n" ARCH_NO_OP "\n.endr"))
TIMED(timer, now_ns())

TIMED(coarse_libc, clock_gettime(CLOCK_MONOTONIC_COARSE, &out))
TIMED(coarse_vdso, ((clock_entry)entry)(CLOCK_MONOTONIC_COARSE, &out))
TIMED(getres_vdso, ((clock_entry)entry)(CLOCK_MONOTONIC, &out))
TIMED(getcpu_vdso, ((getcpu_entry)entry)(&cpu, &node, NULL))
TIMED(time_vdso, ((time_entry)entry)(NULL))
TIMED(monotonic_libc, clock_gettime(CLOCK_MONOTONIC, &out))
TIMED(random_vdso, ((random_entry)entry)(&out, 16, 0, random_state, random_state_size))
TIMED(getppid_libc, getppid())
TIMED(getppid_syscall, syscall(SYS_getppid))
TIMED(cputime_libc, clock_gettime(CLOCK_THREAD_CPUTIME_ID, &out))

static struct tms cpu_times;
static struct rusage usage;

TIMED(timespec_libc, (void)!timespec_get(&out, TIME_UTC))
TIMED(clock_libc, clock())
TIMED(times_libc, times(&cpu_times))
TIMED(getrusage_libc, getrusage(RUSAGE_SELF, &usage))

#ifdef __x86_64__
static volatile uint64_t ticks;

TIMED(bare_counter, ticks = __builtin_ia32_rdtsc())
TIMED(counter_with_cpu, ticks = __builtin_ia32_rdtscp(&cpu))
TIMED(fenced_counter, ticks = (__builtin_ia32_lfence(), __builtin_ia32_rdtsc()))
#endif

static int zero_device, out_pipe[2], back_pipe[2];
static pid_t own_pid;
static long page_size;
static struct stat status;
static volatile const char *pages;

TIMED(read_zero, read(zero_device, &out, 1))
TIMED(fstat_libc, fstat(zero_device, &status))
TIMED(futex_wake, syscall(SYS_futex, &cpu, FUTEX_WAKE_PRIVATE, 1))
TIMED(self_signal, syscall(SYS_tgkill, own_pid, own_pid, SIGUSR1))
TIMED(touch_pages, (void)pages[left * page_size])
TIMED(pipe_pass, (void)(write(out_pipe[1], "", 1) && read(out_pipe[0], &out, 1)))
TIMED(round_trips, (void)(write(out_pipe[1], "", 1) && read(back_pipe[0], &out, 1)))

static double page_faults(long count)
{
    const size_t size = (size_t)((count + 1) * page_size);
    void *fresh = mmap(NULL, size, PROT_READ, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (fresh == MAP_FAILED)
        err(1, "mmap");
    madvise(fresh, size, MADV_NOHUGEPAGE);
    pages = fresh;
    (void)*pages;
    const double ns = touch_pages(count);
    munmap(fresh, size);
    return ns;
}

/* The partner starts with the first loop, and ends with the pipe. */
static double switches(long count)
{
    static pid_t partner;
    if (!partner && (partner = fork()) == 0) {
        close(out_pipe[1]);
        for (char byte; read(out_pipe[0], &byte, 1) == 1 && write(back_pipe[1], &byte, 1) == 1;)
            continue;
        _exit(0);
    }
    if (partner < 0)
        err(1, "fork");
    return round_trips(count) / 2;
}

static void do_nothing(int number)
{
    (void)number;
}

static void prepare_crossings(void)
{
    own_pid = getpid();
    page_size = getpagesize();
    zero_device = open("/dev/zero", O_RDONLY);
    if (zero_device < 0 || pipe(out_pipe) != 0 || pipe(back_pipe) != 0 ||
        signal(SIGUSR1, do_nothing) == SIG_ERR)
        err(1, "cannot prepare the loops");
}

static const struct subject {
    const char *name, *path, *vdso_function;
    double (*loop)(long count);
} subjects[] = {
    {"clock-gettime-monotonic-coarse", "libc", NULL, coarse_libc},
    {"clock-gettime-monotonic-coarse", "vdso", "clock_gettime", coarse_vdso},
    {"clock-getres-monotonic", "vdso", "clock_getres", getres_vdso},
    {"getcpu", "vdso", "getcpu", getcpu_vdso},
    {"time", "vdso", "time", time_vdso},
    {"clock-gettime-monotonic", "libc", NULL, monotonic_libc},
    {"getrandom-16", "vdso", "getrandom", random_vdso},
    {"getppid", "libc", NULL, getppid_libc},
    {"getppid", "syscall", NULL, getppid_syscall},
    {"clock-gettime-thread-cputime", "libc", NULL, cputime_libc},
    {"page-fault", "inline", NULL, page_faults},
    {"signal", "syscall", NULL, self_signal},
    {"switch-processes", "syscall", NULL, switches},
    {"futex-wake", "syscall", NULL, futex_wake},
    {"read-zero", "libc", NULL, read_zero},
    {"fstat", "libc", NULL, fstat_libc},
    {"timespec-get", "libc", NULL, timespec_libc},
    {"clock", "libc", NULL, clock_libc},
    {"times", "libc", NULL, times_libc},
    {"getrusage", "libc", NULL, getrusage_libc},
#ifdef __x86_64__
    {"rdtsc", "inline", NULL, bare_counter},
    {"rdtscp", "inline", NULL, counter_with_cpu},
    {"rdtsc-ordered", "inline", NULL, fenced_counter},
#endif
    /* No case of vdsobench: a write to a pipe and a read from it, without a switch. */
    {"pipe-pass", "libc", NULL, pipe_pass},
};

static const struct subject *find_subject(const char *name, const char *path)
{
    for (size_t i = 0; i < G_N_ELEMENTS(subjects); i++)
        if (strcmp(subjects[i].name, name) == 0 && strcmp(subjects[i].path, path) == 0)
            return &subjects[i];
    errx(2, "no loop for %s by %s", name, path);
}

static void map_random_state(void)
{
    struct {
        uint32_t size, protection, flags, reserved[13];
    } wanted = {0};
    if (((random_entry)vdso_entry)(NULL, 0, 0, &wanted, ~(size_t)0) != 0)
        errx(1, "the vDSO's getrandom does not describe its state");
    random_state_size = wanted.size;
    random_state = mmap(NULL, wanted.size, (int)wanted.protection, (int)wanted.flags, -1, 0);
    if (random_state == MAP_FAILED)
        err(1, "mmap");
}

static void bind_vdso(const struct subject *subject)
{
    struct vdso_image image;
    vdso_entry = vdso_open_own(&image) ? vdso_find(&image, subject->vdso_function) : NULL;
    if (!vdso_entry)
        errx(1, "the vDSO has no %s", subject->vdso_function);
    if (subject->loop == random_vdso)
        map_random_state();
}

static double fastest(double (*loop)(long count))
{
    enum { TRIALS = 10, PASSES = 200 };
    double ns = INFINITY;
    for (int i = 0; i < TRIALS; i++)
        ns = fmin(ns, loop(PASSES));
    return ns;
}

struct reading {
    double cost, width;
};

/* False if the clock's speed changed meanwhile. */
static bool take_reading(const struct subject *subject, long calls, struct reading *reading)
{
    const double width_before = no_ops(NO_OP_PASSES), before = sixteen_multiplies(CHAIN_PASSES);
    subject->loop(calls / 4 + 1);
    const double ns = subject->loop(calls);
    const double after = sixteen_multiplies(CHAIN_PASSES), width_after = no_ops(NO_OP_PASSES);
    const double multiply_ns = (before + after) / 2 / 16;
    *reading = (struct reading){ns / multiply_ns, fmax(width_before, width_after) / multiply_ns};
    return fabs(before / after - 1) < steady_clock;
}

int main(int argc, char **argv)
{
    static struct reading readings[MOST_LOOPS];
    const double seconds = argc == 4 ? strtod(argv[3], NULL) : 0;
    if (!(seconds > 0 && seconds <= 60))
        errx(2, "usage: long_loop CASE PATH SECONDS, for up to a minute");
    const struct subject *subject = find_subject(argv[1], argv[2]);
    if (subject->vdso_function)
        bind_vdso(subject);
    prepare_crossings();
    timer_ns = fastest(timer);
    const long calls = (long)(LOOP_NS / fmax(fastest(subject->loop), 1)) + 1;
    size_t count = 0;
    for (const int64_t end = now_ns() + (int64_t)(seconds * 1e9);
         now_ns() < end && count < MOST_LOOPS;)
        count += take_reading(subject, calls, &readings[count]);
    for (size_t i = 0; i < count; i++)
        printf("%.3f %.3f\n", readings[i].cost, readings[i].width);
    return 0;
}

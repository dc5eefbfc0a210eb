/*
 * System calls that go through many of the kernel's functions and do little in them. Beside a
 * minimal call, they show what is paid at each indirect branch and return.
 */
#include <errno.h>
#include <fcntl.h>
#include <linux/futex.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "workloads/arch/arch.h"
#include "workloads/check/check.h"

/* The newest 32-bit architectures have only the time64 call. */
#ifndef SYS_futex
#define SYS_futex SYS_futex_time64
#endif

#if defined(SYS_fstat64)
#define FSTAT_NUMBER SYS_fstat64
#elif defined(SYS_fstat)
#define FSTAT_NUMBER SYS_fstat
#else
#define FSTAT_NUMBER NO_SYSCALL
#endif

#define DEVICE (*(const int *)call->state)

/* No thread waits on the word, so the kernel looks up its bucket and returns. */
TIMED_LOOP(wake_syscall, syscall(SYS_futex, output, FUTEX_WAKE_PRIVATE, 1))
TIMED_LOOP(wake_inline, arch_syscall(SYS_futex, (long)output, FUTEX_WAKE_PRIVATE, 1))

TIMED_LOOP(read_libc, read(DEVICE, output, 1))
TIMED_LOOP(read_syscall, syscall(SYS_read, DEVICE, output, 1L))
TIMED_LOOP(read_inline, arch_syscall(SYS_read, DEVICE, (long)output, 1))

TIMED_LOOP(fstat_libc, fstat(DEVICE, output))
TIMED_LOOP(fstat_syscall, syscall(FSTAT_NUMBER, DEVICE, output))
TIMED_LOOP(fstat_inline, arch_syscall(FSTAT_NUMBER, DEVICE, (long)output, 0))

/* Each thread opens it anew, so that none shares a file's reference count. */
static struct obstacle open_device(struct call *call)
{
    int *fd = malloc(sizeof *fd);
    if (!fd || (*fd = open("/dev/zero", O_RDONLY | O_CLOEXEC)) < 0) {
        const int error = errno;
        free(fd);
        return call_obstacle(REASON_SET_UP, "cannot open /dev/zero", error);
    }
    call->state = fd;
    return NO_OBSTACLE;
}

static void close_device(struct call *call)
{
    close(DEVICE);
    free(call->state);
}

static bool woke_nobody(const struct call *call, long result)
{
    (void)call;
    return result == 0;
}

static bool read_a_zero(const struct call *call, long result)
{
    return result == 1 && *(const char *)call->output == 0;
}

/* The layouts of libc and the kernel differ, but each starts with a device number. */
static bool wrote_status(const struct call *call, long result)
{
    return result == 0 && *(const uint32_t *)call->output != UINT32_MAX;
}

static const struct check_spec checks = {.checks = CHECK_LIST(&check_result)};

static const struct workload futex_wake = {
    .function = "futex",
    .syscall_number = SYS_futex,
    .loops = {NULL, NULL, wake_syscall, wake_inline},
    .is_right = woke_nobody,
    .checks = &checks,
};

static const struct workload read_zero = {
    .function = "read",
    .syscall_number = SYS_read,
    .loops = {read_libc, NULL, read_syscall, read_inline},
    .set_up = open_device,
    .tear_down = close_device,
    .is_right = read_a_zero,
    .checks = &checks,
};

static const struct workload fstat_device = {
    .function = "fstat",
    .syscall_number = FSTAT_NUMBER,
    .loops = {fstat_libc, NULL, fstat_syscall, fstat_inline},
    .set_up = open_device,
    .tear_down = close_device,
    .is_right = wrote_status,
    .checks = &checks,
};

static const struct workload_case cases[] = {
    {"futex-wake", &futex_wake, 0, {SUITE_CROSSINGS, .flags = TRAIT_KERNEL_ONLY}},
    {"read-zero", &read_zero, 0, {SUITE_CROSSINGS, .flags = TRAIT_KERNEL_ONLY}},
    {"fstat", &fstat_device, 0, {SUITE_CROSSINGS, .flags = TRAIT_KERNEL_ONLY | TRAIT_DEEP}},
    {0},
};

const struct family deep_family = {WORKLOAD_VERSION, .cases = cases};

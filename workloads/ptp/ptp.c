/* The PTP hardware clocks: clock_gettime on the clock id of a descriptor of /dev/ptpN. */
#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "workloads/clocks/calls.h"

#define PREFIX "clock-gettime-ptp"
#define NODE "/dev/ptp"

/* N is the device's minor number. */
enum { HIGHEST_NUMBER = (1 << 20) - 1, NAME_SIZE = 64 };

struct device {
    int fd;
    clockid_t clock;
    long failure; /* the result of the first read that failed, or 0 */
    int error;    /* errno after it */
};

/*
 * Unlike TIMED_LOOP it heeds every result, since a device may refuse some reads, and a refusal is
 * quick. It reads no more after one, which spares a throttled device and keeps the error until
 * somebody checks.
 */
#define DEVICE_LOOP(name, expression)                                                              \
    static __attribute__((aligned(64))) long name(const struct call *call, uint32_t count)         \
    {                                                                                              \
        struct device *const device = call->state;                                                 \
        __attribute__((unused)) void *const entry = call->entry;                                   \
        void *const output = call->output;                                                         \
        const clockid_t clock = device->clock;                                                     \
        long result = device->failure;                                                             \
        for (; count && !result; count--)                                                          \
            result = (long)(expression);                                                           \
        return result ? keep_failure(device, result) : 0;                                          \
    }

static long keep_failure(struct device *device, long result)
{
    if (!device->failure)
        device->error = errno;
    errno = device->error;
    return device->failure = result;
}

DEVICE_LOOP(read_libc, clock_gettime(clock, output))
DEVICE_LOOP(read_vdso, ARCH_VDSO_CALL(clock_function, entry, clock, output))
DEVICE_LOOP(read_syscall, syscall(CLOCKS_SYS_GETTIME, (long)clock, output))
DEVICE_LOOP(read_inline, arch_syscall(CLOCKS_SYS_GETTIME, clock, (long)output, 0))

static bool exists(const char *stem, long number)
{
    char path[NAME_SIZE];
    snprintf(path, sizeof path, "%s%ld", stem, number);
    return access(path, F_OK) == 0;
}

static struct obstacle why_not_open(const char *node, long number, int error)
{
    static _Thread_local char text[160];
    const bool is_gone = error == ENODEV || error == ENXIO;
    const bool is_absent = error == ENOENT && !exists("/sys/class/ptp/ptp", number);
    if (is_gone || is_absent)
        snprintf(text, sizeof text, "this machine has no PTP clock %s", node);
    else if (error == ENOENT)
        snprintf(text, sizeof text, "the kernel has this clock, but %s is missing here", node);
    else if (error == EACCES)
        snprintf(text, sizeof text, "no permission to read %s: run as root, or chmod o+r it", node);
    else
        snprintf(text, sizeof text, "cannot open %s: %s", node, strerror(error));
    return (struct obstacle){is_gone || is_absent ? REASON_NOT_IN_KERNEL : REASON_SET_UP, text};
}

/* The kernel sets or adjusts a clock only through a descriptor that is open for writing. */
static struct obstacle open_device(struct call *call)
{
    enum { CLOCKFD = 3 };
    char node[NAME_SIZE];
    snprintf(node, sizeof node, NODE "%ld", call->argument);
    const int fd = open(node, O_RDONLY | O_CLOEXEC | O_NOCTTY);
    if (fd < 0)
        return why_not_open(node, call->argument, errno);
    struct device *device = malloc(sizeof *device);
    if (!device) {
        close(fd);
        return (struct obstacle){REASON_SET_UP, "the worker is out of memory"};
    }
    *device = (struct device){fd, .clock = (clockid_t)(~(unsigned)fd << 3 | CLOCKFD)};
    call->state = device;
    return NO_OBSTACLE;
}

static void close_device(struct call *call)
{
    struct device *device = call->state;
    close(device->fd);
    free(device);
}

/* The first two come from kernel/time/posix-clock.c; ptp_kvm gives the third, and ena the last. */
static const char *explain(const struct call *call, int error)
{
    (void)call;
    switch (error) {
    case EINVAL:
        return "the device is no clock (EINVAL)";
    case ENODEV:
        return "the device was removed (ENODEV)";
    case EOPNOTSUPP:
        return "the device's driver cannot read the time here (EOPNOTSUPP)";
    case EBUSY:
        return "the device refused a read: it is busy, or limits their rate (EBUSY)";
    default:
        return NULL;
    }
}

static int64_t resolution_ns(const struct call *call)
{
    struct call by_id = *call;
    by_id.argument = ((const struct device *)call->state)->clock;
    return clocks_resolution_ns(&by_id);
}

/* It has no checks, since `verify` does not guard against a device that blocks. */
static const struct workload ptp = {
    .function = "clock_gettime",
    .syscall_number = CLOCKS_SYS_GETTIME,
    .loops = {read_libc, read_vdso, read_syscall, read_inline},
    .set_up = open_device,
    .tear_down = close_device,
    .explain = explain,
    .is_right = clocks_is_right,
    .resolution_ns = resolution_ns,
    .reading = clocks_reading,
};

enum {
    TRAITS = TRAIT_PRECISE_TIME | TRAIT_KERNEL_ONLY | TRAIT_OPTIONAL | TRAIT_SETTABLE | TRAIT_DEVICE
};

/* The first always has rows, so that a kernel that loses it is noticed. */
static const struct workload_case cases[] = {
    {PREFIX "0", &ptp, 0, {SUITE_CLOCKS, .flags = TRAITS}},
    {0},
};

/* A number has one spelling, since results are compared by the names of their cases. */
static const char *make_numbered_case(struct workload_case *of)
{
    if (strncmp(of->name, PREFIX, strlen(PREFIX)) != 0)
        return NULL;
    const char *digits = of->name + strlen(PREFIX);
    if (!strspn(digits, "0123456789N") || strpbrk(digits, "*?["))
        return NULL;
    char *end;
    const unsigned long number = strtoul(digits, &end, 10);
    if (*end || (digits[0] == '0' && digits[1]) || number > HIGHEST_NUMBER)
        return PREFIX "N takes the number of a /dev/ptpN, without a leading zero";
    *of = (struct workload_case){of->name, &ptp, (long)number, cases->traits};
    return NULL;
}

/* The kernel gives out the lowest free number, so only devices that were removed leave gaps. */
static void find_devices(const char *(*add)(const char *name))
{
    enum { WIDEST_GAP = 256 };
    for (long number = 1, last = 0; number - last <= WIDEST_GAP; number++) {
        if (!exists(NODE, number))
            continue;
        char name[NAME_SIZE];
        snprintf(name, sizeof name, PREFIX "%ld", number);
        if (add(name))
            return;
        last = number;
    }
}

const struct family ptp_family = {WORKLOAD_VERSION, cases, .short_list = PREFIX "N",
                                  .make_case = make_numbered_case, .find_cases = find_devices};

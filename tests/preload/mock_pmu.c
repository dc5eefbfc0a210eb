/* Stands in for perf_event_open in a worker, with the habits of the PMU driver that $PMU names. */
#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
#include <linux/perf_event.h>
#include <stdarg.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>
#include <sys/syscall.h>
#include <unistd.h>

static int counter = -1;
static bool moves, runs;
static uint64_t readings;

static bool is(const char *name)
{
    return strcmp(getenv("PMU") ?: "", name) == 0;
}

static int refusal(const struct perf_event_attr *attr)
{
    if (is("paranoid") && !attr->exclude_kernel)
        return EACCES;
    if (is("apple") && !attr->exclude_guest)
        return EOPNOTSUPP;
    if (is("old-arm") && attr->config >> 32)
        return ENOENT;
    return !is("apple") && attr->exclude_guest ? EINVAL : 0;
}

/* Without a CPU, an old Arm driver gives the event to the first PMU, where it never runs. */
static long open_event(const struct perf_event_attr *attr, int cpu)
{
    errno = refusal(attr);
    if (errno)
        return -1;
    readings = 0;
    runs = !is("busy") && !(is("old-arm") && cpu < 0);
    moves = runs && !is("dead");
    counter = open("/dev/null", O_RDONLY);
    return counter;
}

long syscall(long number, ...)
{
    long with[6];
    va_list list;
    va_start(list, number);
    for (int i = 0; i < 6; i++)
        with[i] = va_arg(list, long);
    va_end(list);
    if (number == SYS_perf_event_open)
        return open_event((const void *)with[0], (int)with[2]);
    long (*const real)(long, ...) = dlsym(RTLD_NEXT, "syscall");
    return real(number, with[0], with[1], with[2], with[3], with[4], with[5]);
}

/* The steps grow, so that a later pass counts more than the empty one before it. */
ssize_t read(int fd, void *bytes, size_t size)
{
    if (fd != counter)
        return syscall(SYS_read, fd, bytes, size);
    readings++;
    const uint64_t ns = is("unstable-clock") ? 1 : readings;
    const uint64_t reading[] = {moves * readings * readings, ns, runs * ns};
    memcpy(bytes, reading, sizeof reading);
    return sizeof reading;
}

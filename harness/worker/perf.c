#include "harness/worker/perf.h"

#include <errno.h>
#include <linux/perf_event.h>
#include <sys/syscall.h>
#include <unistd.h>

enum { ANY_CPU = -1, PMU_TYPE_SHIFT = 32 };

struct attempt {
    union {
        struct perf_event_attr attr;
        struct wire_event wire;
    };
    int cpu;
};

static bool names_its_pmu(const struct perf_event_attr *attr)
{
    return (attr->type == PERF_TYPE_HARDWARE || attr->type == PERF_TYPE_HW_CACHE) &&
           attr->config >> PMU_TYPE_SHIFT;
}

/* Gives up whatever `error` may be about; false if nothing is left to give up. */
static bool concede(struct attempt *attempt, int error, uint32_t cpu)
{
    struct perf_event_attr *attr = &attempt->attr;
    if (error == EACCES && !attr->exclude_user && !attr->exclude_kernel) {
        attr->exclude_kernel = 1;
    } else if (error == ENOENT && names_its_pmu(attr)) {
        /* Arm's driver takes no PMU type before Linux 6.6, but chooses the PMU by the CPU. */
        attr->config &= UINT32_MAX;
        attempt->cpu = (int)cpu;
    } else if (error == EOPNOTSUPP && !attr->exclude_guest) {
        /* Apple's PMU demands this bit, which others refuse. */
        attr->exclude_guest = 1;
    } else {
        return false;
    }
    return true;
}

int perf_open(const struct wire_event *event, uint32_t cpu, bool inherit, struct wire_count *count)
{
    struct attempt attempt = {.attr = {0}, .cpu = ANY_CPU};
    attempt.wire = *event;
    attempt.attr.size = sizeof *event;
    attempt.attr.inherit = inherit;
    attempt.attr.read_format = PERF_FORMAT_TOTAL_TIME_ENABLED | PERF_FORMAT_TOTAL_TIME_RUNNING;
    const bool wants_kernel = !attempt.attr.exclude_kernel;
    long fd;
    do
        fd = syscall(SYS_perf_event_open, &attempt.attr, 0, attempt.cpu, -1, 0UL);
    while (fd < 0 && concede(&attempt, errno, cpu));
    count->error = fd < 0 ? (uint32_t)errno : 0;
    count->user_only = fd >= 0 && wants_kernel && attempt.attr.exclude_kernel;
    return (int)fd;
}

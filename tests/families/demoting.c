/*
 * Does what the clocksource watchdog does, as a run's timing begins: it switches to hpet, and here
 * also taints the kernel as a warning would. It acts only in a guest of `vdsobench boot`.
 */
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>
#include <unistd.h>

#include "harness/worker/protocol.h"
#include "workloads/workload.h"

const struct family demoting_family = {WORKLOAD_VERSION, .cases = (struct workload_case[]){{0}}};

static void set(const char *path, const char *value)
{
    const int fd = open(path, O_WRONLY | O_CLOEXEC);
    if (fd < 0 || write(fd, value, strlen(value)) < 0 || close(fd) != 0)
        abort();
}

static __attribute__((constructor)) void demote(void)
{
    struct wire_plan plan;
    if (!getenv("VDSOBENCH_GUEST") ||
        recv(PLAN_FD, &plan, sizeof plan, MSG_PEEK | MSG_WAITALL) != sizeof plan ||
        plan.job != JOB_TIME)
        return;
    set("/sys/devices/system/clocksource/clocksource0/current_clocksource", "hpet");
    set("/proc/sys/kernel/tainted", "512");
}

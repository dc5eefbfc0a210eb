/* Counts as nobody with CAP_PERFMON alone. It acts only in a guest of `vdsobench boot`. */
#include <linux/capability.h>
#include <stdlib.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "harness/worker/protocol.h"
#include "workloads/workload.h"

const struct family unprivileged_family = {WORKLOAD_VERSION,
                                           .cases = (struct workload_case[]){{0}}};

enum { NOBODY = 65534, PERFMON = 38 };

static __attribute__((constructor)) void drop_privileges(void)
{
    struct wire_plan plan;
    if (!getenv("VDSOBENCH_GUEST") ||
        recv(PLAN_FD, &plan, sizeof plan, MSG_PEEK | MSG_WAITALL) != sizeof plan ||
        plan.job != JOB_COUNT)
        return;
    struct __user_cap_header_struct header = {_LINUX_CAPABILITY_VERSION_3, 0};
    struct __user_cap_data_struct sets[2] = {0};
    if (!getenv("without_perfmon"))
        sets[1].effective = sets[1].permitted = CAP_TO_MASK(PERFMON);
    if (prctl(PR_SET_KEEPCAPS, 1L) != 0 || setuid(NOBODY) != 0 ||
        syscall(SYS_capset, &header, sets) != 0)
        abort();
}
